package gradus.mutation;

import java.util.List;
import java.util.regex.Pattern;

/** What to mutate and which tests to run, from variables that hold an entry on each line. */
final class Settings {
    private static final List<String> LOGGERS = List.of("java.util.logging", "org.apache.log4j",
        "org.apache.logging.log4j", "org.slf4j", "org.apache.commons.logging");

    final List<String> mutators = list("MUTATORS");
    final List<String> avoidedCalls = orElse(list("AVOID_CALLS_TO"), LOGGERS);

    private final List<String> targets = orElse(list("TARGET_CLASSES"), List.of("*"));
    private final Pattern classes = compile(targets);
    private final Pattern tests = compile(orElse(list("TARGET_TESTS"), targets));
    private final Pattern excludedClasses = compile(list("EXCLUDED_CLASSES"));
    private final Pattern excludedMethods = compile(list("EXCLUDED_METHODS"));
    private final Pattern excludedTests = compile(list("EXCLUDED_TESTS"));

    boolean mutatesClass(String name) {
        return classes.matcher(name).matches() && !excludedClasses.matcher(name).matches();
    }

    boolean mutatesMethod(String name) {
        return !excludedMethods.matcher(name).matches();
    }

    boolean runsTest(String name) {
        return tests.matcher(name).matches() && !excludedTests.matcher(name).matches();
    }

    private static List<String> list(String name) {
        return System.getenv().getOrDefault("GRADUS_MUTATION_" + name, "").lines().toList();
    }

    private static List<String> orElse(List<String> given, List<String> fallback) {
        return given.isEmpty() ? fallback : given;
    }

    private static Pattern compile(List<String> globs) {
        StringBuilder choices = new StringBuilder("(?!)");
        for (String glob : globs) {
            choices.append("|(?:").append(glob.startsWith("~") ? glob.substring(1) : regex(glob)).append(')');
        }
        return Pattern.compile(choices.toString());
    }

    private static String regex(String glob) {
        return Pattern.quote(glob.replace("**.", "\0")).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q")
            .replace("\0", "\\E(?:.*\\.)?\\Q");
    }
}
