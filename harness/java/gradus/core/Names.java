package gradus.core;

import java.lang.annotation.Annotation;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** What Gradle's reports call a test. */
public final class Names {
    private Names() {
    }

    /** `display` is the test's display name, or the one made up for a container's failure. */
    public static String of(TestPlan plan, TestIdentifier test, String display) {
        TestIdentifier owner = owner(plan, test);
        if (owner == null) {
            return "UnknownClass." + display;
        }
        String name = className(owner);
        String shown = owner.getDisplayName();
        boolean isDefault = name.endsWith("." + shown) || name.endsWith("$" + shown);
        return (isDefault ? name : shown) + "." + display;
    }

    static Json describe(TestPlan plan, TestIdentifier test, String display) {
        TestIdentifier owner = owner(plan, test);
        TestSource source = test.getSource().orElse(null);
        return new Json().put("name", of(plan, test, display)).put("display", display)
                .put("class", owner == null ? null : className(owner))
                .put("method", source instanceof MethodSource ? ((MethodSource) source).getMethodName() : null)
                .put("legacy", test.getLegacyReportingName()).put("description", description(source))
                .put("tags", test.getTags().stream().map(TestTag::getName).collect(Collectors.toList()));
    }

    /** The text of an annotation such as @Description(description = "..."), from whichever library. */
    private static String description(TestSource source) {
        try {
            if (source instanceof MethodSource) {
                for (Annotation note : ((MethodSource) source).getJavaMethod().getAnnotations()) {
                    if (note.annotationType().getSimpleName().equals("Description")) {
                        return String.valueOf(note.annotationType().getMethod("description").invoke(note));
                    }
                }
            }
            return null;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    private static String className(TestIdentifier owner) {
        return ((ClassSource) owner.getSource().orElseThrow()).getClassName();
    }

    private static TestIdentifier owner(TestPlan plan, TestIdentifier test) {
        Optional<TestIdentifier> node = Optional.of(test);
        while (node.isPresent() && !(node.get().getSource().orElse(null) instanceof ClassSource)) {
            node = plan.getParent(node.get());
        }
        return node.orElse(null);
    }
}
