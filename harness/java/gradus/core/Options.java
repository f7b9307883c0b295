package gradus.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Arguments of the form --key=value, where a key may repeat. */
public final class Options {
    private final String[] arguments;

    public Options(String[] arguments) {
        this.arguments = arguments.clone();
    }

    public List<String> all(String key) {
        String prefix = "--" + key + "=";
        List<String> values = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.startsWith(prefix)) {
                values.add(argument.substring(prefix.length()));
            }
        }
        return values;
    }

    public String get(String key, String fallback) {
        List<String> values = all(key);
        return values.isEmpty() ? fallback : values.get(0);
    }

    /** The .java files that the key's folders and files hold, less hidden ones. */
    public Set<Path> sources(String key) throws IOException {
        Set<Path> sources = new TreeSet<>();
        for (String root : all(key)) {
            for (Path file : filesIn(Path.of(root))) {
                String below = "/" + Path.of(root).relativize(file);
                if (file.toString().endsWith(".java") && !below.contains("/.")) {
                    sources.add(file.normalize());
                }
            }
        }
        return sources;
    }

    /** Sorted, and empty when there is no such path. */
    public static Set<Path> filesIn(Path root) throws IOException {
        Set<Path> files = new TreeSet<>();
        if (Files.exists(root)) {
            try (Stream<Path> paths = Files.walk(root)) {
                paths.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files;
    }
}
