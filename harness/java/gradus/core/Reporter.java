package gradus.core;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Tells gradus what happens; src/runners/java_records.c lists the events. */
final class Reporter implements TestExecutionListener {
    private final Channel channel;
    private final Progress progress;
    private final boolean isJunit4;
    private final Printed printed = new Printed();
    private final Map<String, Long> startedAt = new HashMap<>();
    private final Set<String> parentsOfStarted = new HashSet<>();
    private TestPlan plan;
    private volatile Thread thread = Thread.currentThread();
    private volatile int moves;

    Reporter(Channel channel, Progress progress, boolean isJunit4) {
        this.channel = channel;
        this.progress = progress;
        this.isJunit4 = isJunit4;
        printed.install();
    }

    /** Changes whenever a test or a container starts or ends. */
    int moves() {
        return moves;
    }

    Thread thread() {
        return thread;
    }

    /** Says why this JVM cannot go on with what is running. */
    synchronized void stop(Json why) {
        channel.send("stop", why.put("printed", printed.take()));
    }

    @Override
    public synchronized void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        plan.getRoots().forEach(this::announce);
    }

    @Override
    public synchronized void dynamicTestRegistered(TestIdentifier test) {
        channel.send("drop", new Json().put("id", test.getParentId().orElse("")));
        announce(test);
    }

    @Override
    public synchronized void executionStarted(TestIdentifier test) {
        if (progress.isOver(test.getUniqueId())) {
            return;
        }
        test.getParentId().ifPresent(parentsOfStarted::add);
        startedAt.put(test.getUniqueId(), System.nanoTime());
        printed.take();
        moveTo(test.getUniqueId());
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier test, String reason) {
        end(test, new Json().put("status", "skipped").put("message", reason));
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Json record = new Json();
        result.getThrowable().ifPresent(error -> Failures.describe(record, error).put("printed", printed.take()));
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            record.put("status", "skipped");
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            record.put("status", "fail");
            announceFailure(test);
        } else if (test.isTest()) {
            record.put("status", "pass");
        } else {
            channel.send("drop", new Json().put("id", test.getUniqueId()));
            record.put("status", "skipped");
        }
        end(test, record);
    }

    private void announce(TestIdentifier test) {
        Set<TestIdentifier> children = plan.getChildren(test);
        if (children.isEmpty() && test.getParentId().isPresent()) {
            channel.send("plan", Names.describe(plan, test, test.getDisplayName()).put("id", test.getUniqueId()));
        }
        children.forEach(this::announce);
    }

    /** Gradle reports a container's failure as one more test. */
    private void announceFailure(TestIdentifier container) {
        if (container.isTest()) {
            return;
        }
        String name = parentsOfStarted.contains(container.getUniqueId()) ? "executionError" : "initializationError";
        channel.send("drop", new Json().put("id", container.getUniqueId()));
        channel.send("plan", Names.describe(plan, container, isJunit4 ? "classMethod" : name)
                .put("id", container.getUniqueId() + "/[failure]"));
    }

    private void end(TestIdentifier test, Json record) {
        String id = test.getUniqueId();
        if (progress.isOver(id)) {
            return;
        }
        long now = System.nanoTime();
        channel.send("end", record.put("id", id).put("time_ms", (now - startedAt.getOrDefault(id, now)) / 1_000_000));
        progress.finish(id);
        moveTo(test.getParentId().orElse(null));
    }

    private void moveTo(String id) {
        thread = Thread.currentThread();
        moves++;
        channel.send("at", new Json().put("id", id));
        progress.setRunning(id);
    }
}
