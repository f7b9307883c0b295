package gradus.mutation;

import gradus.core.RunTests;
import gradus.mutation.Trial.Cost;
import gradus.mutation.Trial.Status;
import gradus.mutation.Trial.Verdict;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.launcher.Launcher;

/** Runs a suite against mutants. A failure counts only if the same tests pass without the mutant. */
final class Analysis {
    /** The tests do not pass on the program as it is, so their failures say nothing. */
    static final class Unsound extends Exception {
        private static final long serialVersionUID = 1;

        final transient Verdict verdict;
        final boolean passedBefore;

        Unsound(Verdict verdict, boolean passedBefore) {
            this.verdict = verdict;
            this.passedBefore = passedBefore;
        }
    }

    private static final Cost UNLIMITED = new Cost(Long.MAX_VALUE, Long.MAX_VALUE);
    /** A mutant may use SLACK times what the whole suite used without one, and ALLOWANCE more. */
    private static final int SLACK = 10;
    private static final Cost ALLOWANCE = new Cost(5_000_000, 4000);

    private final Launcher launcher = RunTests.newLauncher();
    private final URL[] resources;
    private final Map<String, byte[]> classes;
    private final Coverage coverage = new Coverage();
    private final Map<Selection, Verdict> controls = new HashMap<>();
    private final Cost budget;

    /** Runs every test once, to learn what each covers and what they cost. */
    Analysis(Plan plan, Map<String, byte[]> tests, Set<String> testNames, URL[] resources)
        throws Unsound, ReflectiveOperationException, InterruptedException {
        this.resources = resources;
        classes = Instrumenter.guardAll(tests);
        classes.putAll(plan.guarded());
        Trial first = trial(plan.probed());
        Verdict verdict = first.run(new Selection(testNames, null), UNLIMITED, coverage);
        if (verdict.status() != Status.SURVIVED) {
            throw new Unsound(verdict, false);
        }
        budget = new Cost(ALLOWANCE.steps() + SLACK * first.cost().steps(),
            ALLOWANCE.millis() + SLACK * first.cost().millis());
    }

    boolean hasTests() {
        return !coverage.everything().classes().isEmpty();
    }

    Verdict judge(Mutant mutant) throws Unsound, ReflectiveOperationException, InterruptedException {
        Selection covering = coverage.of(mutant.probe());
        if (covering.classes().isEmpty()) {
            return new Verdict(Status.NO_COVERAGE, "", null);
        }
        // A test that relies on an earlier one fails when it runs alone, so more of the suite is tried.
        Verdict control = null;
        for (Selection selection : List.of(covering, covering.wholeClasses(), coverage.everything())) {
            Verdict verdict = run(mutant.classes(), selection);
            if (verdict.status() != Status.KILLED) {
                return verdict;
            }
            control = control(selection);
            if (control.status() == Status.SURVIVED) {
                return verdict;
            }
        }
        throw new Unsound(control, true);
    }

    /** Tests that began to fail part of the way through would have killed every later mutant. */
    void confirm() throws Unsound, ReflectiveOperationException, InterruptedException {
        Verdict verdict = run(Map.of(), coverage.everything());
        if (verdict.status() != Status.SURVIVED) {
            throw new Unsound(verdict, true);
        }
    }

    private Verdict control(Selection selection) throws ReflectiveOperationException, InterruptedException {
        if (!controls.containsKey(selection)) {
            controls.put(selection, run(Map.of(), selection));
        }
        return controls.get(selection);
    }

    private Verdict run(Map<String, byte[]> changed, Selection selection)
        throws ReflectiveOperationException, InterruptedException {
        return trial(changed).run(selection, budget, new Coverage());
    }

    private Trial trial(Map<String, byte[]> changed) {
        Map<String, byte[]> version = new HashMap<>(classes);
        version.putAll(changed);
        return new Trial(launcher, new TrialLoader(resources, version));
    }
}
