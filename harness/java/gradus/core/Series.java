package gradus.core;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Numbered jobs in one JVM. When one ends the JVM, series.sh starts another for the rest. With --strict the jobs
 * are the solution's, and the first failure ends all.
 */
public final class Series {
    private static final int MAX_MESSAGE_CHARS = 4000;
    private static final int SOLUTION_PATIENCE = 6;

    private final Channel channel = new Channel();
    private final Clock clock = new Clock();
    private final PrintStream errors = System.err;
    private final Options options;
    private final Path next;
    private final boolean isStrict;
    private int running = -1;
    private long since;

    /** Returns what to report. What it throws is reported as its failure. */
    public interface Job {
        Json run(int index) throws Exception;
    }

    /** A failure whose message is written for the student. */
    public static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        public Failure(String message) {
            super(message);
        }
    }

    public Series(Options options) throws IOException {
        this.options = options;
        next = Path.of(options.get("next", ""));
        isStrict = !options.all("strict").isEmpty();
    }

    /** Runs the jobs that are left, and ends the JVM. */
    public void run(int count, Job job) throws IOException {
        channel.send("hello", new Json());
        Thread watchdog = new Thread(this::watch, "watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
        for (int index = Integer.parseInt(options.get("from", "0")); index < count; index++) {
            if (!isStrict) {
                Files.writeString(next, index + 1 + "\n");
            }
            channel.send("at", new Json().put("id", index));
            move(index);
            Json record = attempt(job, index);
            move(-1);
            channel.send("end", record.put("id", index));
        }
        Files.deleteIfExists(next);
        channel.send("done", new Json());
        Runtime.getRuntime().halt(0);
    }

    /** Cuts a text to a length that is worth reporting. */
    public static String shorten(String text) {
        return text.length() > MAX_MESSAGE_CHARS ? text.substring(0, MAX_MESSAGE_CHARS) + "..." : text;
    }

    private Json attempt(Job job, int index) {
        String message;
        try {
            return job.run(index);
        } catch (Failure failure) {
            message = failure.getMessage();
        } catch (OutOfMemoryError error) {
            message = "It ran out of memory.";
        } catch (Exception | Error error) {
            message = error.toString();
        }
        blameSolution(index, shorten(message));
        return new Json().put("error", shorten(message));
    }

    private void blameSolution(int index, String message) {
        if (isStrict) {
            errors.println("the solution fails test '" + options.all("name").get(index) + "': "
                    + message.replaceAll("\\s+", " "));
            Runtime.getRuntime().halt(1);
        }
    }

    private synchronized void move(int index) {
        running = index;
        since = clock.nowMs();
    }

    private void watch() {
        long limitMs = Long.parseLong(options.get("time-ms", "")) * (isStrict ? SOLUTION_PATIENCE : 1);
        while (true) {
            Clock.pause();
            try {
                check(limitMs);
            } catch (OutOfMemoryError ignored) {
                // The job that filled the heap is about to fail by itself.
            }
        }
    }

    private synchronized void check(long limitMs) {
        if (running >= 0 && clock.nowMs() - since > limitMs) {
            blameSolution(running, "It took too long.");
            channel.send("end", new Json().put("id", running).put("timed_out", true));
            Runtime.getRuntime().halt(1);
        }
    }
}
