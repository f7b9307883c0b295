package gradus.mutation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The methods of a class that are never mutated. */
final class Exemptions implements Opcodes {
    private static final Set<String> MARKS = Set.of("Generated", "DoNotMutate", "CoverageIgnore");

    private Exemptions() {
    }

    static Set<MethodNode> of(ClassNode owner, Settings settings) {
        if ((owner.access & ACC_SYNTHETIC) != 0
            || isAnnotated(owner.visibleAnnotations, owner.invisibleAnnotations, MARKS)) {
            return new HashSet<>(owner.methods);
        }
        Set<MethodNode> exempt = initialisers(owner);
        for (MethodNode method : owner.methods) {
            if (!settings.mutatesMethod(method.name) || isGenerated(owner, method)) {
                exempt.add(method);
            } else if (isAnnotated(method.visibleAnnotations, method.invisibleAnnotations, MARKS)) {
                exempt.add(method);
                owner.methods.stream().filter(m -> m.name.startsWith("lambda$" + method.name + "$"))
                    .forEach(exempt::add);
            }
        }
        return exempt;
    }

    /** By simple name, whatever the package. Either list may be null. */
    static boolean isAnnotated(List<AnnotationNode> visible, List<AnnotationNode> invisible, Set<String> names) {
        List<AnnotationNode> all = new ArrayList<>(visible == null ? List.of() : visible);
        all.addAll(invisible == null ? List.of() : invisible);
        return all.stream().anyMatch(mark -> names.contains(mark.desc.replaceAll("^L(.*[/$])?|;$", "")));
    }

    private static boolean isGenerated(ClassNode owner, MethodNode method) {
        if ((method.access & (ACC_SYNTHETIC | ACC_BRIDGE)) != 0) {
            return !method.name.startsWith("lambda$");
        }
        if ((owner.access & ACC_ENUM) != 0) {
            return method.name.equals("<init>") || method.name.equals("values") && method.desc.startsWith("()")
                || method.name.equals("valueOf") && method.desc.startsWith("(Ljava/lang/String;)");
        }
        return owner.recordComponents != null && isRecordPart(new Code(owner, method));
    }

    private static boolean isRecordPart(Code code) {
        if (code.get(code.size() - 2) instanceof InvokeDynamicInsnNode call) {
            return call.bsm.getOwner().equals("java/lang/runtime/ObjectMethods");
        }
        return code.size() == 3 && code.matches(0, ALOAD, GETFIELD) && code.reads(1, code.method.name);
    }

    /** The static initialiser, and the private methods that nothing else reaches. */
    private static Set<MethodNode> initialisers(ClassNode owner) {
        Set<MethodNode> found = new HashSet<>();
        owner.methods.stream().filter(method -> method.name.equals("<clinit>")).forEach(found::add);
        addCallees(owner, found);
        Set<MethodNode> others = new HashSet<>(owner.methods);
        others.removeAll(found);
        addCallees(owner, others);
        found.removeAll(others);
        return found;
    }

    private static void addCallees(ClassNode owner, Set<MethodNode> methods) {
        List<MethodNode> queue = new ArrayList<>(methods);
        while (!queue.isEmpty()) {
            for (AbstractInsnNode node : queue.remove(queue.size() - 1).instructions) {
                if (!(node instanceof MethodInsnNode call) || !call.owner.equals(owner.name)) {
                    continue;
                }
                for (MethodNode callee : owner.methods) {
                    if ((callee.access & ACC_PRIVATE) != 0 && callee.name.equals(call.name)
                        && callee.desc.equals(call.desc) && methods.add(callee)) {
                        queue.add(callee);
                    }
                }
            }
        }
    }
}
