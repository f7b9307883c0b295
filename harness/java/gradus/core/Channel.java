package gradus.core;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The private channel to gradus. Every record carries the token that came on standard input. */
public final class Channel {
    private final String token;
    private final OutputStream stream;

    public Channel() throws IOException {
        token = new String(System.in.readAllBytes(), StandardCharsets.US_ASCII).trim();
        stream = new FileOutputStream(System.getenv("GRADUS_JAVA_CHANNEL"), true);
    }

    public synchronized void send(String event, Json record) {
        String line = record.put("event", event).put("token", token) + "\n";
        try {
            stream.write(line.getBytes(StandardCharsets.US_ASCII));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
