package gradus.mutation;

import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** Tests to run: those of `classes` that are among `methods`, or all of theirs when that is null. */
record Selection(Set<String> classes, Set<String> methods) {
    static Selection none() {
        return new Selection(new TreeSet<>(), new TreeSet<>());
    }

    /** Null unless the source is a method. Display names would not do: they can differ from run to run. */
    static String method(TestSource source) {
        return source instanceof MethodSource method ? method.getClassName() + "." + method.getMethodName() : null;
    }

    Selection wholeClasses() {
        return new Selection(classes, null);
    }

    boolean takes(TestSource source) {
        return methods == null || method(source) == null || methods.contains(method(source));
    }
}
