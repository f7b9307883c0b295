package gradus.mutation;

import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** The operators that change which way the code goes. */
final class Branches implements Opcodes {
    private Branches() {
    }

    static Change moveBoundary(Code code, int at) {
        int opcode = code.opcode(at);
        // Each family runs LT, GE, GT, LE, so a comparison's partner is its mirror image.
        int partner = opcode <= IFLE ? IFLT + IFLE - opcode : IF_ICMPLT + IF_ICMPLE - opcode;
        return isOrdering(opcode) ? new Change("changed conditional boundary", jump(partner, code, at)) : null;
    }

    static Change negate(Code code, int at) {
        // Opposites are neighbours, in pairs that start at IFEQ and at IFNULL.
        int first = code.opcode(at) >= IFNULL ? IFNULL : IFEQ;
        int opposite = first + ((code.opcode(at) - first) ^ 1);
        return code.branches(at) ? new Change("negated conditional", jump(opposite, code, at)) : null;
    }

    static Change fix(Code code, int at, boolean ordering, boolean holds) {
        int opcode = code.opcode(at);
        if (!code.branches(at) || isOrdering(opcode) != ordering) {
            return null;
        }
        String kind = ordering ? "comparison" : "equality";
        return new Change("removed conditional - replaced " + kind + " check with " + holds)
            .then(opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? POP2 : POP)
            .then(holds ? ICONST_1 : ICONST_0).then(jump(IFEQ, code, at));
    }

    /** The default goes to the first case, and every case to the default. */
    static Change swapDefault(Code code, int at) {
        String description = "Changed switch default to be first case";
        if (code.get(at) instanceof TableSwitchInsnNode table && firstCase(table.labels, table.dflt) != null) {
            return new Change(description, new TableSwitchInsnNode(table.min, table.max,
                firstCase(table.labels, table.dflt), swap(table.labels, table.dflt)));
        }
        if (code.get(at) instanceof LookupSwitchInsnNode lookup && firstCase(lookup.labels, lookup.dflt) != null) {
            return new Change(description, new LookupSwitchInsnNode(firstCase(lookup.labels, lookup.dflt),
                lookup.keys.stream().mapToInt(key -> key).toArray(), swap(lookup.labels, lookup.dflt)));
        }
        return null;
    }

    private static LabelNode firstCase(List<LabelNode> labels, LabelNode fallback) {
        return labels.stream().filter(label -> label != fallback).findFirst().orElse(null);
    }

    private static LabelNode[] swap(List<LabelNode> labels, LabelNode fallback) {
        LabelNode first = firstCase(labels, fallback);
        return labels.stream().map(label -> label == fallback ? first : fallback).toArray(LabelNode[]::new);
    }

    private static boolean isOrdering(int opcode) {
        return opcode >= IFLT && opcode <= IFLE || opcode >= IF_ICMPLT && opcode <= IF_ICMPLE;
    }

    private static JumpInsnNode jump(int opcode, Code code, int at) {
        return new JumpInsnNode(opcode, ((JumpInsnNode) code.get(at)).label);
    }
}
