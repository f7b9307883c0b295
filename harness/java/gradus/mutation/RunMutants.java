package gradus.mutation;

import gradus.core.Channel;
import gradus.core.Failures;
import gradus.core.Json;
import gradus.mutation.Trial.Verdict;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** RunMutants OUTPUT [PLAN]: runs the tests in OUTPUT/test against the mutants of OUTPUT/main. */
public final class RunMutants {
    private final Channel channel = new Channel();
    private final Settings settings = new Settings();
    private final Path output;

    private RunMutants(Path output) throws IOException {
        this.output = output;
    }

    public static void main(String[] arguments) {
        PrintStream errors = System.err;
        try {
            new RunMutants(Path.of(arguments[0])).run(arguments.length > 1 ? Path.of(arguments[1]) : null);
        } catch (Throwable fatal) {
            fatal.printStackTrace(errors);
            Runtime.getRuntime().halt(1);
        }
        // No thread or hook that a test has left is waited for.
        Runtime.getRuntime().halt(0);
    }

    private void run(Path saved) throws IOException, ReflectiveOperationException, InterruptedException {
        Plan plan = plan(saved);
        channel.send("hello", new Json());
        Map<String, byte[]> tests = MakeMutants.classesIn(output.resolve("test"));
        Set<String> names = new TreeSet<>(tests.keySet());
        names.removeIf(name -> !settings.runsTest(name));
        URL[] resources = {output.resolve("test").toUri().toURL(), output.resolve("main").toUri().toURL()};
        try {
            Analysis analysis = new Analysis(plan, tests, names, resources);
            for (Mutant mutant : plan.mutants()) {
                long started = System.nanoTime();
                channel.send("mutant", describe(analysis.judge(mutant)).put("name", mutant.name())
                    .put("location", mutant.location()).put("description", mutant.description())
                    .put("time_ms", (System.nanoTime() - started) / 1_000_000));
            }
            analysis.confirm();
            channel.send("done",
                    new Json().put("mutants", plan.mutants().size()).put("has_tests", analysis.hasTests()));
        } catch (Analysis.Unsound unsound) {
            Json record = describe(unsound.verdict).put("passed_before", unsound.passedBefore);
            Throwable cause = unsound.verdict.cause();
            channel.send("unsound", cause == null ? record : Failures.describe(record, cause));
        }
    }

    /** The saved one comes first, as the tests have already run and could have rewritten OUTPUT/main. */
    private Plan plan(Path saved) throws IOException, ClassNotFoundException {
        return saved != null && Files.exists(saved) ? Plan.read(saved)
            : Planner.plan(MakeMutants.classesIn(output.resolve("main")), settings);
    }

    private static Json describe(Verdict verdict) {
        return new Json().put("status", verdict.status().name()).put("test", verdict.test());
    }
}
