package gradus.mutation;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts calls to Guard into classes. */
final class Instrumenter implements Opcodes {
    private static final Set<String> TESTS = Set.of("Test", "ParameterizedTest", "RepeatedTest", "TestFactory");

    private Instrumenter() {
    }

    static ClassNode parse(byte[] bytes) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        return node;
    }

    static MethodInsnNode callGuard(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(Guard.class), name, descriptor, false);
    }

    static void addProbe(Code code, int at, int probe) {
        code.method.instructions.insertBefore(code.get(at), new LdcInsnNode(probe));
        code.method.instructions.insertBefore(code.get(at), callGuard("reach", "(I)V"));
    }

    static Map<String, byte[]> guardAll(Map<String, byte[]> classes) {
        Map<String, byte[]> guarded = new TreeMap<>();
        classes.forEach((name, bytes) -> guarded.put(name, guard(parse(bytes))));
        return guarded;
    }

    /** Changes `node`, and returns it as a class file. */
    static byte[] guard(ClassNode node) {
        for (MethodNode method : node.methods) {
            if (method.instructions.size() > 0) {
                guard(new Code(node, method));
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return writer.toByteArray();
    }

    private static void guard(Code code) {
        MethodNode method = code.method;
        boolean isTest = Exemptions.isAnnotated(method.visibleAnnotations, null, TESTS);
        method.instructions.insert(callGuard(isTest ? "startTest" : "step", "()V"));
        for (int at = 0; at < code.size(); at++) {
            if (code.jumpsBack(at)) {
                method.instructions.insertBefore(code.get(at), callGuard("step", "()V"));
            } else if (code.get(at) instanceof MethodInsnNode call && endsProcess(call)) {
                String descriptor = call.getOpcode() == INVOKESTATIC ? "(I)V" : "(Ljava/lang/Runtime;I)V";
                method.instructions.set(call, callGuard("exit", descriptor));
            }
        }
    }

    private static boolean endsProcess(MethodInsnNode call) {
        return (call.owner.equals("java/lang/System") || call.owner.equals("java/lang/Runtime"))
            && (call.name.equals("exit") || call.name.equals("halt"));
    }
}
