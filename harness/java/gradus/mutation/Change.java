package gradus.mutation;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;

/**
 * What takes the place of one instruction. It leaves the same types on the stack and no code unreachable, so the
 * compiler's stack frames stay true and no class has to be loaded to work out new ones.
 */
record Change(String description, List<AbstractInsnNode> instructions) {
    Change(String description, AbstractInsnNode... instructions) {
        this(description, new ArrayList<>(List.of(instructions)));
    }

    Change then(AbstractInsnNode instruction) {
        instructions.add(instruction);
        return this;
    }

    Change then(int opcode) {
        return then(new InsnNode(opcode));
    }

    Change drop(Type type) {
        return then(type.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
    }

    Change zero(Type type) {
        return switch (type.getSort()) {
            case Type.VOID -> this;
            case Type.LONG -> then(Opcodes.LCONST_0);
            case Type.FLOAT -> then(Opcodes.FCONST_0);
            case Type.DOUBLE -> then(Opcodes.DCONST_0);
            case Type.OBJECT, Type.ARRAY -> then(Opcodes.ACONST_NULL);
            default -> then(Opcodes.ICONST_0);
        };
    }

    void apply(Code code, int at) {
        InsnList list = new InsnList();
        instructions.forEach(list::add);
        code.method.instructions.insert(code.get(at), list);
        code.method.instructions.remove(code.get(at));
    }
}
