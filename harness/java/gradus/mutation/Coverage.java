package gradus.mutation;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Records which tests reach each probe. */
final class Coverage implements TestExecutionListener {
    private record Place(String testClass, String method) {
    }

    private final Map<Place, BitSet> reached = new HashMap<>();
    /** What a static initialiser reached lasts, so any later test may notice it. */
    private final BitSet lasting = new BitSet();
    private final Set<String> classes = new TreeSet<>();
    private TestIdentifier classId;
    private TestIdentifier methodId;
    private String testClass;
    private volatile BitSet current = lasting;

    void reach(int probe) {
        if (!current.get(probe)) {
            record(probe);
        }
    }

    private synchronized void record(int probe) {
        current.set(probe);
        if (StackWalker.getInstance().walk(frames -> frames.anyMatch(f -> f.getMethodName().equals("<clinit>")))) {
            lasting.set(probe);
        }
    }

    @Override
    public synchronized void executionStarted(TestIdentifier id) {
        TestSource source = id.getSource().orElse(null);
        if (classId == null && source instanceof ClassSource type) {
            classId = id;
            testClass = type.getClassName();
            classes.add(testClass);
            enter(null);
        } else if (classId != null && methodId == null && Selection.method(source) != null) {
            methodId = id;
            enter(Selection.method(source));
        }
    }

    @Override
    public synchronized void executionFinished(TestIdentifier id, TestExecutionResult result) {
        if (id.equals(methodId)) {
            methodId = null;
            enter(null);
        } else if (id.equals(classId)) {
            classId = null;
            current = lasting;
        }
    }

    /** With no method, it is a constructor or a set-up that the whole class shares. */
    private void enter(String method) {
        current = reached.computeIfAbsent(new Place(testClass, method), place -> new BitSet());
    }

    synchronized Selection everything() {
        return new Selection(classes, null);
    }

    synchronized Selection of(int probe) {
        if (probe == Mutant.NO_PROBE || lasting.get(probe)) {
            return everything();
        }
        Selection selection = Selection.none();
        boolean isShared = false;
        for (Map.Entry<Place, BitSet> entry : reached.entrySet()) {
            if (entry.getValue().get(probe)) {
                selection.classes().add(entry.getKey().testClass);
                isShared |= entry.getKey().method == null;
                if (!isShared) {
                    selection.methods().add(entry.getKey().method);
                }
            }
        }
        return isShared ? selection.wholeClasses() : selection;
    }
}
