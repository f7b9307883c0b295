package gradus.mutation;

import java.lang.management.ManagementFactory;

/** The limit for code that blocks, or loops inside a library, where no steps are counted. */
final class Watchdog {
    private static final long POLL_MILLIS = 100;
    private static final long STOP_MILLIS = 1000;
    /** A thread that waits for input seems runnable and uses no CPU, so the wall clock has the last word. */
    private static final int PATIENCE = 10;

    private Watchdog() {
    }

    /**
     * Starts the thread, and returns the time that it has used once it ends or passes the limit. That is the time it
     * computed or slept, and not the time it waited for a busy machine.
     */
    static long run(Thread thread, long limitMillis) throws InterruptedException {
        thread.setDaemon(true);
        thread.start();
        long asleep = 0;
        long used = 0;
        for (long waited = 0; used <= limitMillis && waited / PATIENCE <= limitMillis; waited += POLL_MILLIS) {
            thread.join(POLL_MILLIS);
            if (!thread.isAlive()) {
                break;
            }
            asleep += thread.getState() == Thread.State.RUNNABLE ? 0 : POLL_MILLIS;
            used = asleep + ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1_000_000;
        }
        return used;
    }

    @SuppressWarnings({"deprecation", "removal"})
    static void stop(Thread thread) throws InterruptedException {
        thread.interrupt();
        thread.join(STOP_MILLIS);
        // Later versions cannot stop a thread. It is left to run, and can decide nothing more.
        if (thread.isAlive() && Runtime.version().feature() < 20) {
            thread.stop();
            thread.join(STOP_MILLIS);
        }
    }
}
