package gradus.core;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** Which tests run: as in Gradle, those of every class in the folder, whatever its name. */
final class Selection {
    private final List<String> wanted;

    private Selection(List<String> wanted) {
        this.wanted = wanted.isEmpty() ? List.of("*") : wanted;
    }

    static LauncherDiscoveryRequestBuilder request(Options options, Path folder) throws IOException {
        Selection selection = new Selection(options.all("class"));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : selection.classesIn(folder)) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        request.filters((PostDiscoveryFilter) test -> FilterResult.includedIf(selection.takes(test)));
        if (!options.all("tag").isEmpty()) {
            request.filters(TagFilter.includeTags(options.all("tag")));
        }
        if (!options.all("excluded-tag").isEmpty()) {
            request.filters(TagFilter.excludeTags(options.all("excluded-tag")));
        }
        if (!options.all("engine").isEmpty()) {
            request.filters(EngineFilter.includeEngines(options.all("engine")));
        }
        return request;
    }

    private List<Class<?>> classesIn(Path folder) throws IOException {
        List<Class<?>> classes = new ArrayList<>();
        for (Path file : Options.filesIn(folder)) {
            String path = folder.relativize(file).toString();
            String name = path.replaceFirst("\\.class$", "").replace('/', '.');
            if (!path.endsWith(".class") || wanted.stream().noneMatch(entry -> matches(entry, name, null))) {
                continue;
            }
            try {
                classes.add(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
            } catch (ClassNotFoundException | NoClassDefFoundError resource) {
                // A resource may be a class file that lies outside its package.
            }
        }
        return classes;
    }

    private boolean takes(TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource) || wanted.stream().noneMatch(entry -> entry.contains("#"))) {
            return true;
        }
        MethodSource method = (MethodSource) source;
        return wanted.stream().anyMatch(entry -> matches(entry, method.getClassName(), method.getMethodName()));
    }

    /** An entry may leave out the package, and brings the classes nested in its own. */
    private static boolean matches(String entry, String className, String method) {
        String[] parts = entry.split("#", 2);
        return className.matches("(.*\\.)?" + glob(parts[0]) + "(\\$.*)?")
                && (method == null || parts.length == 1 || method.matches(glob(parts[1])));
    }

    private static String glob(String text) {
        return Pattern.quote(text).replace("*", "\\E.*\\Q");
    }
}
