package gradus.mutation;

import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The instructions of a method that are never mutated: mostly those that javac wrote, known by their shape. */
final class Filters implements Opcodes {
    private final Code code;
    private final BitSet skipped = new BitSet();

    private Filters(Code code) {
        this.code = code;
    }

    static BitSet skipped(Code code, List<String> avoidedCalls) {
        Filters filters = new Filters(code);
        for (int at = 0; at < code.size(); at++) {
            filters.skipAvoidedLine(at, avoidedCalls);
            filters.skipAssertion(at);
            filters.skipForEach(at);
            filters.skipLoopCounter(at);
            filters.skipStringSwitch(at);
            filters.skipHiddenCall(at);
        }
        code.method.tryCatchBlocks.forEach(filters::skipResource);
        return filters.skipped;
    }

    /** The copies of `finally` blocks that run when something was thrown. */
    static BitSet finallyHandlers(Code code) {
        BitSet inside = new BitSet();
        for (TryCatchBlockNode block : code.method.tryCatchBlocks) {
            int start = code.position(block.handler);
            for (int at = start; block.type == null && at < code.size(); at++) {
                if (code.matches(at, ALOAD, ATHROW) && code.variable(at) == code.variable(start)) {
                    inside.set(start, at);
                    break;
                }
            }
        }
        return inside;
    }

    private void skipAvoidedLine(int at, List<String> avoided) {
        if (!(code.get(at) instanceof MethodInsnNode call)
            || avoided.stream().noneMatch(call.owner.replace('/', '.')::startsWith)) {
            return;
        }
        for (int other = 0; other < code.size(); other++) {
            if (code.line(other) == code.line(at)) {
                skipped.set(other);
            }
        }
    }

    private void skipAssertion(int at) {
        if (!code.reads(at, "$assertionsDisabled")) {
            return;
        }
        for (int end = at; end < code.size(); end++) {
            if (code.opcode(end + 1) == ATHROW && code.get(end) instanceof MethodInsnNode call
                && call.owner.equals("java/lang/AssertionError")) {
                skipped.set(at, end);
                return;
            }
        }
    }

    private void skipForEach(int at) {
        if (code.calls(at, "iterator") && code.matches(at + 1, ASTORE, ALOAD, Code.ANY, IFEQ, ALOAD)
            && code.calls(at + 3, "hasNext") && code.calls(at + 6, "next") && !isNamed(at + 2)) {
            skipped.set(at, at + 7);
        }
        if (code.matches(at, ASTORE, ALOAD, ARRAYLENGTH, ISTORE, ICONST_0, ISTORE, ILOAD, ILOAD, IF_ICMPGE)
            && !isNamed(at + 6)) {
            skipped.set(at, at + 9);
        }
    }

    /** Whether the variable that the instruction loads is one that the author declared. */
    private boolean isNamed(int at) {
        return code.method.localVariables != null && code.method.localVariables.stream().anyMatch(local ->
            local.index == code.variable(at) && code.position(local.start) <= at && at < code.position(local.end));
    }

    /** A step at the very end of a loop, of a variable that its condition reads. */
    private void skipLoopCounter(int at) {
        if (!(code.get(at) instanceof IincInsnNode step) || code.opcode(at + 1) != GOTO || !code.jumpsBack(at + 1)) {
            return;
        }
        for (int test = code.target(at + 1); test < at && !code.branches(test); test++) {
            if (code.opcode(test) == ILOAD && code.variable(test) == step.var) {
                skipped.set(at);
            }
        }
    }

    /** The switch on a hash code that picks the number for the author's own switch. */
    private void skipStringSwitch(int at) {
        if (!code.matches(at, ICONST_M1, ISTORE, ALOAD) || !code.calls(at + 3, "hashCode")) {
            return;
        }
        if (code.get(at + 4) instanceof LookupSwitchInsnNode lookup) {
            skipped.set(at, Math.max(at, code.position(lookup.dflt)));
        } else if (code.get(at + 4) instanceof TableSwitchInsnNode table) {
            skipped.set(at, Math.max(at, code.position(table.dflt)));
        }
    }

    /** The null check of a method reference, and the `ordinal` of a switch on an enum. */
    private void skipHiddenCall(int at) {
        if (code.calls(at, "requireNonNull") && code.matches(at - 1, DUP, INVOKESTATIC, POP)
            || code.calls(at, "ordinal") && code.opcode(at + 1) == IALOAD
                && (code.opcode(at + 2) == TABLESWITCH || code.opcode(at + 2) == LOOKUPSWITCH)) {
            skipped.set(at);
        }
    }

    /** A try-with-resources closes its resource after each stretch of its body, and in its handler. */
    private void skipResource(TryCatchBlockNode block) {
        int handler = code.position(block.handler);
        int close = afterNullCheck(handler + 1) + 1;
        if (!code.calls(close, "close") || !code.calls(close + 5, "addSuppressed")) {
            return;
        }
        skipped.set(handler, close + 6);
        int end = code.position(block.end);
        int normalClose = afterNullCheck(end) + 1;
        if (code.calls(normalClose, "close") && code.variable(normalClose - 1) == code.variable(close - 1)) {
            skipped.set(end, normalClose + 1);
        }
    }

    private int afterNullCheck(int at) {
        return code.matches(at, ALOAD, IFNULL) ? at + 2 : at;
    }
}
