package gradus.mutation;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The operators that change arithmetic and calls. */
final class Expressions implements Opcodes {
    /** These two are in the order of their opcodes, which run through the types for each operation. */
    private static final String[] TYPES = {"integer", "long", "float", "double"};
    private static final String[] OPERATIONS = {"addition", "subtraction", "multiplication", "division", "modulus"};
    private static final int[] REPLACEMENTS = {1, 0, 3, 2, 2};

    private Expressions() {
    }

    static Change reverseIncrement(Code code, int at) {
        if (!(code.get(at) instanceof IincInsnNode step)) {
            return null;
        }
        return new Change("Changed increment from " + step.incr + " to " + -step.incr,
            new IincInsnNode(step.var, -step.incr));
    }

    static Change removeIncrement(Code code, int at) {
        return code.get(at) instanceof IincInsnNode step
            ? new Change("Removed increment " + step.incr).then(NOP) : null;
    }

    static Change removeNegation(Code code, int at) {
        return code.opcode(at) >= INEG && code.opcode(at) <= DNEG ? new Change("removed negation").then(NOP) : null;
    }

    static Change swapArithmetic(Code code, int at) {
        int opcode = code.opcode(at);
        if (opcode < IADD || opcode > DREM) {
            return swapBitwise(opcode);
        }
        // Dividing by -1 instead would change nothing.
        if (opcode >= IMUL && opcode <= DMUL && isMinusOne(code, at - 1)) {
            return null;
        }
        int type = (opcode - IADD) % TYPES.length;
        int from = (opcode - IADD) / TYPES.length;
        int to = REPLACEMENTS[from];
        return new Change("Replaced " + TYPES[type] + " " + OPERATIONS[from] + " with " + OPERATIONS[to])
            .then(IADD + to * TYPES.length + type);
    }

    private static boolean isMinusOne(Code code, int at) {
        return code.opcode(at) == ICONST_M1
            || code.get(at) instanceof LdcInsnNode load && load.cst instanceof Number n && n.doubleValue() == -1;
    }

    private static Change swapBitwise(int opcode) {
        int wide = opcode & 1;
        return switch (opcode - wide) {
            case ISHL -> new Change("Replaced Shift Left with Shift Right").then(ISHR + wide);
            case ISHR -> new Change("Replaced Shift Right with Shift Left").then(ISHL + wide);
            case IUSHR -> new Change("Replaced Unsigned Shift Right with Shift Left").then(ISHL + wide);
            case IAND -> new Change("Replaced bitwise AND with OR").then(IOR + wide);
            case IOR -> new Change("Replaced bitwise OR with AND").then(IAND + wide);
            case IXOR -> new Change("Replaced XOR with AND").then(IAND + wide);
            default -> null;
        };
    }

    static Change removeCall(Code code, int at, boolean isVoid) {
        if (!(code.get(at) instanceof MethodInsnNode call) || call.name.equals("<init>")
            || call.desc.endsWith(")V") != isVoid) {
            return null;
        }
        Change change = new Change("removed call to " + call.owner + "::" + call.name).then(NOP);
        Type[] arguments = Type.getArgumentTypes(call.desc);
        for (int i = arguments.length - 1; i >= 0; i--) {
            change.drop(arguments[i]);
        }
        return change.then(call.getOpcode() == INVOKESTATIC ? NOP : POP).zero(Type.getReturnType(call.desc));
    }
}
