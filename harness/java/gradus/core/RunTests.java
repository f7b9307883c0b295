package gradus.core;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.vintage.engine.VintageTestEngine;

/** Runs the tests in OUTPUT/test that no earlier JVM has run. */
public final class RunTests {
    /** Let go when the heap is full, so that there is room to say so. */
    private static byte[] reserve = new byte[1 << 20];

    private RunTests() {
    }

    public static void main(String[] arguments) throws IOException {
        Options options = new Options(arguments);
        Path output = Path.of(options.get("output", "")).toRealPath();
        Channel channel = new Channel();
        Progress progress = new Progress(output);
        Thread.currentThread().setContextClassLoader(new Guard(output.resolve("main")));
        Launcher launcher = newLauncher();
        Reporter reporter = new Reporter(channel, progress, options.get("engine", "").equals("junit-vintage"));
        LauncherDiscoveryRequestBuilder request = Selection.request(options, output.resolve("test"));
        if (progress.isResumed()) {
            resume(request, progress, output);
        }
        if (options.get("test-time-ms", null) != null) {
            new Watchdog(reporter, Long.parseLong(options.get("test-time-ms", null))).start();
        }
        channel.send("hello", new Json());
        try {
            launcher.execute(request.build(), reporter);
            channel.send("done", new Json().put("canaries_failed", Canaries.fail(launcher)));
        } catch (Throwable fatal) {
            reserve = null;
            reporter.stop(Failures.describe(new Json(), fatal).put("status", "fail"));
        } finally {
            halt();
        }
    }

    /** One with the two engines, that takes nothing else from the class path. */
    public static Launcher newLauncher() {
        return LauncherFactory.create(LauncherConfig.builder().enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false).enablePostDiscoveryFilterAutoRegistration(false)
                .enableLauncherSessionListenerAutoRegistration(false)
                .enableLauncherDiscoveryListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine(), new VintageTestEngine()).build());
    }

    /** Waits for no thread or hook that a test has left, so JaCoCo has to be told to save. */
    static void halt() {
        try {
            Object agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            Class.forName("org.jacoco.agent.rt.IAgent").getMethod("dump", boolean.class).invoke(agent, false);
        } catch (ReflectiveOperationException noAgent) {
            // Coverage is not being recorded.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void resume(LauncherDiscoveryRequestBuilder request, Progress progress, Path output) {
        PostDiscoveryFilter isLeft = test -> FilterResult.includedIf(!progress.isOver(test.getUniqueId().toString()));
        request.filters(isLeft).configurationParameter(Resumption.OUTPUT, output.toString())
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true");
    }

    /** Keeps JUnit from taking settings or extensions from among the main resources. */
    private static final class Guard extends ClassLoader {
        private final Path main;

        Guard(Path main) {
            this.main = main;
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            List<URL> found = Collections.list(super.getResources(name));
            if (name.equals("junit-platform.properties") || name.startsWith("META-INF/services/org.junit.")) {
                String submitted = main.resolve(name).toUri().getPath();
                found.removeIf(url -> URI.create(url.toString()).getSchemeSpecificPart().equals(submitted));
            }
            return Collections.enumeration(found);
        }
    }
}
