package gradus.checkstyle;

import com.puppycrawl.tools.checkstyle.Checker;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader;
import com.puppycrawl.tools.checkstyle.PropertiesExpander;
import com.puppycrawl.tools.checkstyle.api.AuditEvent;
import com.puppycrawl.tools.checkstyle.api.AuditListener;
import com.puppycrawl.tools.checkstyle.api.CheckstyleException;
import com.puppycrawl.tools.checkstyle.api.SeverityLevel;
import gradus.core.Json;
import gradus.core.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Prints Checkstyle's findings as JSON lines. Files go one by one, so that a crash costs only one. */
public final class Lint implements AuditListener {
    private Path file;

    private Lint() {
    }

    public static void main(String[] arguments) throws IOException {
        Options options = new Options(arguments);
        Lint lint = new Lint();
        Checker checker;
        try {
            checker = configure(Path.of(options.get("config", "")).toAbsolutePath());
        } catch (CheckstyleException refusal) {
            Throwable cause = refusal;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            System.out.println(new Json().put("event", "refused").put("message", cause.getMessage()));
            return;
        }
        checker.addListener(lint);
        for (Path source : options.sources("source")) {
            lint.check(checker, source);
        }
        System.out.println(new Json().put("event", "done"));
    }

    private static Checker configure(Path config) throws CheckstyleException {
        Properties properties = new Properties();
        properties.setProperty("config_loc", config.getParent().toString());
        Checker checker = new Checker();
        checker.setModuleClassLoader(Checker.class.getClassLoader());
        checker.configure(ConfigurationLoader.loadConfiguration(config.toString(),
                new PropertiesExpander(properties), ConfigurationLoader.IgnoredModulesOptions.OMIT));
        return checker;
    }

    private void check(Checker checker, Path source) {
        file = source;
        try {
            checker.process(List.of(source.toAbsolutePath().toFile()));
        } catch (CheckstyleException | RuntimeException | Error crash) {
            addException(null, crash);
        }
    }

    @Override
    public void addError(AuditEvent event) {
        if (event.getSeverityLevel() != SeverityLevel.IGNORE) {
            System.out.println(new Json().put("event", "finding").put("file", file).put("line", event.getLine())
                    .put("message", event.getMessage())
                    .put("rule", event.getSourceName().replaceAll(".*\\.|Check$", "")));
        }
    }

    @Override
    public void addException(AuditEvent event, Throwable crash) {
        System.out.println(new Json().put("event", "crash").put("file", file));
    }

    @Override
    public void auditStarted(AuditEvent event) {
    }

    @Override
    public void auditFinished(AuditEvent event) {
    }

    @Override
    public void fileStarted(AuditEvent event) {
    }

    @Override
    public void fileFinished(AuditEvent event) {
    }
}
