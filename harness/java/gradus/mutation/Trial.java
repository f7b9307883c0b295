package gradus.mutation;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** One run of some tests on one version of the program. The first thing to go wrong decides it. */
final class Trial implements TestExecutionListener {
    enum Status { KILLED, SURVIVED, NO_COVERAGE, TIMED_OUT, MEMORY_ERROR, RUN_ERROR, NON_VIABLE }

    record Cost(long steps, long millis) {
    }

    /** `test` is the one that was running when the trial was decided, and `cause` what it threw, if anything. */
    record Verdict(Status status, String test, Throwable cause) {
    }

    private final Launcher launcher;
    private final TrialLoader loader;
    private volatile Verdict verdict;
    private volatile String test = "";
    private Cost cost;

    Trial(Launcher launcher, TrialLoader loader) {
        this.launcher = launcher;
        this.loader = loader;
    }

    Verdict run(Selection selection, Cost budget, Coverage coverage)
        throws ReflectiveOperationException, InterruptedException {
        IntConsumer onProbe = coverage::reach;
        Consumer<String> onVerdict = status -> decide(Status.valueOf(status), null);
        BooleanSupplier isDecided = () -> verdict != null;
        loader.guard.getMethod("open", long.class, IntConsumer.class, Consumer.class, BooleanSupplier.class)
            .invoke(null, budget.steps, onProbe, onVerdict, isDecided);

        Surroundings surroundings = Surroundings.save();
        Thread thread = new Thread(() -> execute(selection, coverage), "Test worker");
        thread.setContextClassLoader(loader);
        long millis = Watchdog.run(thread, budget.millis);
        decide(thread.isAlive() ? Status.TIMED_OUT : Status.SURVIVED, null);
        cost = new Cost(budget.steps - (Long) loader.guard.getMethod("close").invoke(null), millis);
        Watchdog.stop(thread);
        surroundings.restore();
        return verdict;
    }

    Cost cost() {
        return cost;
    }

    private void execute(Selection selection, Coverage coverage) {
        PostDiscoveryFilter filter = node -> FilterResult.includedIf(selection.takes(node.getSource().orElse(null)));
        try {
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(filter)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
            for (String name : selection.classes()) {
                request.selectors(DiscoverySelectors.selectClass(loader.loadClass(name)));
            }
            launcher.execute(request.build(), this, coverage);
        } catch (OutOfMemoryError e) {
            decide(Status.MEMORY_ERROR, e);
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            decide(Status.RUN_ERROR, e);
        }
    }

    @Override
    public void executionStarted(TestIdentifier id) {
        String method = Selection.method(id.getSource().orElse(null));
        test = method != null ? method : id.getLegacyReportingName();
    }

    @Override
    public void executionFinished(TestIdentifier id, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            Throwable cause = result.getThrowable().orElse(null);
            decide(cause instanceof OutOfMemoryError ? Status.MEMORY_ERROR
                : cause instanceof VerifyError ? Status.NON_VIABLE : Status.KILLED, cause);
        }
    }

    private synchronized void decide(Status status, Throwable cause) {
        if (verdict == null) {
            verdict = new Verdict(status, test, cause);
        }
    }
}
