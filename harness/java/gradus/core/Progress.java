package gradus.core;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * What the next JVM must leave out if a test ends this one: the finished tests, in the file
 * `progress`, and the test or container in `running`, which junit.sh adds to them.
 */
final class Progress {
    private final Path output;
    private final Set<String> earlier = new HashSet<>();
    private RandomAccessFile running;

    Progress(Path output) throws IOException {
        this.output = output;
        if (Files.exists(output.resolve("progress"))) {
            earlier.addAll(Files.readAllLines(output.resolve("progress")));
        }
    }

    boolean isResumed() {
        return !earlier.isEmpty();
    }

    boolean isOver(String id) {
        String line = line(id);
        for (int end = line.indexOf(']'); end >= 0; end = line.indexOf(']', end + 1)) {
            if (earlier.contains(line.substring(0, end + 1))) {
                return true;
            }
        }
        return false;
    }

    /** With null, no further JVM is started. */
    void setRunning(String id) {
        try {
            if (running == null) {
                running = new RandomAccessFile(output.resolve("running").toFile(), "rw");
            }
            running.setLength(0);
            running.write((id == null ? "" : line(id) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    void finish(String id) {
        try (OutputStream file = new FileOutputStream(output.resolve("progress").toFile(), true)) {
            file.write((line(id) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String line(String id) {
        return id.replace('\n', ' ').replace('\r', ' ');
    }
}
