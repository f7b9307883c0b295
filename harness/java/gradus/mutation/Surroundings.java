package gradus.mutation;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** What tests commonly change in the whole JVM, and a test that a mutant cut short does not put back. */
record Surroundings(Properties properties, Locale locale, TimeZone zone) {
    /** Also gives the trial streams of its own, which lead nowhere. */
    static Surroundings save() {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        return new Surroundings((Properties) System.getProperties().clone(), Locale.getDefault(),
            TimeZone.getDefault());
    }

    @SuppressWarnings("removal")
    void restore() {
        if (System.getSecurityManager() != null) {
            System.setSecurityManager(null);
        }
        System.setProperties(properties);
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
    }
}
