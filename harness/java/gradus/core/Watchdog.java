package gradus.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Ends the JVM when one test takes too long. Time spent waiting for a CPU does not count. */
final class Watchdog extends Thread {
    private static final long TICK_MS = 50;

    private final Reporter reporter;
    private final long limitMs;
    private final Path schedule;

    /** Call it in the thread that runs the tests. */
    Watchdog(Reporter reporter, long limitMs) throws IOException {
        super("watchdog");
        this.reporter = reporter;
        this.limitMs = limitMs;
        schedule = Path.of("/proc/thread-self").toRealPath().resolve("schedstat");
        setDaemon(true);
    }

    @Override
    public void run() {
        int moves = reporter.moves();
        long since = clockMs();
        while (true) {
            pause();
            synchronized (reporter) {
                if (moves != reporter.moves() || moves == 0) {
                    moves = reporter.moves();
                    since = clockMs();
                } else if (clockMs() - since > limitMs) {
                    reporter.stop(new Json().put("status", "timeout")
                            .put("trace", Failures.frames(reporter.thread().getStackTrace())));
                    RunTests.halt();
                }
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(TICK_MS);
        } catch (InterruptedException ignored) {
            // A test that interrupts every thread still has its limit.
        }
    }

    private long clockMs() {
        long waited;
        try {
            waited = Long.parseLong(Files.readString(schedule).split(" ")[1]);
        } catch (IOException notKept) {
            waited = 0;
        }
        return (System.nanoTime() - waited) / 1_000_000;
    }
}
