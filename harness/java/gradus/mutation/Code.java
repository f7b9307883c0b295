package gradus.mutation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method's real instructions by position, as they were when this was made. Any position may be asked about. */
final class Code {
    static final int ANY = -2;

    final ClassNode owner;
    final MethodNode method;
    private final List<AbstractInsnNode> instructions = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final Map<LabelNode, Integer> labels = new HashMap<>();

    Code(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        int line = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node instanceof LabelNode label) {
                labels.put(label, instructions.size());
            } else if (node.getOpcode() >= 0) {
                instructions.add(node);
                lines.add(line);
            }
        }
    }

    int size() {
        return instructions.size();
    }

    AbstractInsnNode get(int at) {
        return at >= 0 && at < size() ? instructions.get(at) : null;
    }

    int opcode(int at) {
        return get(at) == null ? -1 : get(at).getOpcode();
    }

    int line(int at) {
        return lines.get(at);
    }

    int position(LabelNode label) {
        return labels.get(label);
    }

    /** Where the instruction jumps to, or -1. */
    int target(int at) {
        return get(at) instanceof JumpInsnNode jump ? position(jump.label) : -1;
    }

    /** The local variable that the instruction loads or stores, or -1. */
    int variable(int at) {
        return get(at) instanceof VarInsnNode access ? access.var : -1;
    }

    boolean jumpsBack(int at) {
        return target(at) >= 0 && target(at) <= at;
    }

    boolean branches(int at) {
        return target(at) >= 0 && opcode(at) != Opcodes.GOTO && opcode(at) != Opcodes.JSR;
    }

    boolean calls(int at, String name) {
        return get(at) instanceof MethodInsnNode call && call.name.equals(name);
    }

    boolean reads(int at, String name) {
        return get(at) instanceof FieldInsnNode field && field.name.equals(name);
    }

    boolean matches(int at, int... opcodes) {
        for (int i = 0; i < opcodes.length; i++) {
            if (opcodes[i] != ANY && opcode(at + i) != opcodes[i]) {
                return false;
            }
        }
        return true;
    }

    Type returnType() {
        return Type.getReturnType(method.desc);
    }

    String title() {
        return owner.name + "::" + method.name;
    }
}
