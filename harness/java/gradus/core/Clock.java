package gradus.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The time of the thread that made it. It stands still while that thread waits for a CPU. */
final class Clock {
    private static final long TICK_MS = 50;

    private final Path schedule;

    Clock() throws IOException {
        schedule = Path.of("/proc/thread-self").toRealPath().resolve("schedstat");
    }

    static void pause() {
        try {
            Thread.sleep(TICK_MS);
        } catch (InterruptedException ignored) {
            // A test that interrupts every thread still has its limit.
        }
    }

    long nowMs() {
        long waited;
        try {
            waited = Long.parseLong(Files.readString(schedule).split(" ")[1]);
        } catch (IOException notKept) {
            waited = 0;
        }
        return (System.nanoTime() - waited) / 1_000_000;
    }
}
