package gradus.mutation;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * What instrumented code calls. Each trial loads a copy of its own, so a thread that outlives one trial cannot spend
 * the steps of the next. A copy sees no other class of this package.
 */
public final class Guard {
    /** After its steps run out, a trial gets this many more, a few times, so that its tests can clean up. */
    private static final int GRACE_STEPS = 10_000;
    private static final int GRACES = 100;

    private static long steps;
    private static int graces = GRACES;
    private static IntConsumer coverage;
    private static Consumer<String> verdict;
    private static BooleanSupplier decided;

    private Guard() {
    }

    public static void open(long budget, IntConsumer onProbe, Consumer<String> onVerdict, BooleanSupplier isDecided) {
        steps = budget;
        coverage = onProbe;
        verdict = onVerdict;
        decided = isDecided;
    }

    /** Stops whatever still runs at its next step, and returns the steps that were left. */
    public static long close() {
        long left = steps;
        graces = 0;
        steps = 0;
        return left;
    }

    /** A step is a call, or one turn of a loop. */
    public static void step() {
        if (--steps < 0) {
            runOut();
        }
    }

    private static void runOut() {
        if (graces > 0) {
            graces--;
            steps = GRACE_STEPS;
        }
        // JUnit would have given up on this thread and failed the test, so the test does notice the loop.
        String thread = Thread.currentThread().getName();
        boolean hasTimeout = thread.equals("Time-limited test") || thread.startsWith("junit-timeout-thread");
        verdict.accept(hasTimeout ? "KILLED" : "TIMED_OUT");
        throw new Error("stopped");
    }

    public static void startTest() {
        if (decided.getAsBoolean()) {
            throw new Error("not needed");
        }
    }

    public static void reach(int probe) {
        coverage.accept(probe);
    }

    /** Tests of programs that exit often trap that with a security manager. */
    @SuppressWarnings("removal")
    public static void exit(int status) {
        if (System.getSecurityManager() != null) {
            System.getSecurityManager().checkExit(status);
        }
        verdict.accept("RUN_ERROR");
        throw new Error("exit");
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    /** These are the RETURN_VALS operator, whose branches would need new stack frames if they were inlined. */
    public static int other(int value) {
        return value == 0 ? 1 : 0;
    }

    public static float other(float value) {
        return (float) other((double) value);
    }

    public static double other(double value) {
        return -((Double.isNaN(value) ? 0 : value) + 1);
    }

    public static void other(Object value) {
        if (value == null) {
            throw new RuntimeException();
        }
    }
}
