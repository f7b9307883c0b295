package gradus.core;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Stands in for both standard streams, and keeps the start of what each test prints. */
final class Printed extends OutputStream {
    private static final int MAX_BYTES = 2000;

    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    void install() {
        System.setOut(new PrintStream(this, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(this, true, StandardCharsets.UTF_8));
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        kept.write(bytes, offset, Math.min(length, MAX_BYTES - kept.size()));
    }

    /** What was printed since the last call, or null. */
    synchronized String take() {
        String text = kept.toString(StandardCharsets.UTF_8) + (kept.size() == MAX_BYTES ? "..." : "");
        kept.reset();
        return text.isEmpty() ? null : text;
    }
}
