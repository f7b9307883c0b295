package gradus.core;

import java.io.IOException;

/** Ends the JVM when one test takes too long. Time spent waiting for a CPU does not count. */
final class Watchdog extends Thread {
    private final Reporter reporter;
    private final long limitMs;
    private final Clock clock;

    /** Call it in the thread that runs the tests. */
    Watchdog(Reporter reporter, long limitMs) throws IOException {
        super("watchdog");
        this.reporter = reporter;
        this.limitMs = limitMs;
        clock = new Clock();
        setDaemon(true);
    }

    @Override
    public void run() {
        int moves = reporter.moves();
        long since = clock.nowMs();
        while (true) {
            Clock.pause();
            synchronized (reporter) {
                if (moves != reporter.moves() || moves == 0) {
                    moves = reporter.moves();
                    since = clock.nowMs();
                } else if (clock.nowMs() - since > limitMs) {
                    reporter.stop(new Json().put("status", "timeout")
                            .put("trace", Failures.frames(reporter.thread().getStackTrace())));
                    RunTests.halt();
                }
            }
        }
    }
}
