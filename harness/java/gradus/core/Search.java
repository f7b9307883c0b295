package gradus.core;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Lets javac find sources as it needs them, and still keeps their classes apart from the tests'. */
final class Search extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Path output;
    private final List<Source> tests;
    private final Charset charset;
    private final Map<JavaFileObject, String> names = new HashMap<>();

    Search(Path output, List<Source> tests, Charset charset) {
        super(ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, charset));
        this.output = output;
        this.tests = tests;
        this.charset = charset;
    }

    /** What the globs match, in their order. */
    static List<Path> expand(List<String> globs) throws IOException {
        List<Path> all = new ArrayList<>();
        for (String glob : globs) {
            Set<Path> found = Set.of(Path.of(glob.startsWith("/") ? "/" : "."));
            for (String part : glob.split("/")) {
                found = descend(found, part);
            }
            all.addAll(found);
        }
        return all;
    }

    private static Set<Path> descend(Set<Path> folders, String part) throws IOException {
        Set<Path> found = new TreeSet<>();
        for (Path folder : folders) {
            if (Files.exists(folder.resolve(part))) {
                found.add(folder.resolve(part));
            } else if (Files.isDirectory(folder)) {
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, part)) {
                    entries.forEach(found::add);
                }
            }
        }
        found.removeIf(path -> !part.isEmpty() && !part.startsWith(".")
                && path.getFileName().toString().startsWith("."));
        return found;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds,
            boolean recurse) throws IOException {
        if (location != StandardLocation.SOURCE_PATH) {
            return super.list(location, name, kinds, recurse);
        }
        List<JavaFileObject> sources = new ArrayList<>();
        if (!(name + ".").startsWith("org.junit.")) {
            for (JavaFileObject file : super.list(location, name, Set.of(JavaFileObject.Kind.SOURCE), recurse)) {
                Source source = new Source(fileManager.asPath(file).normalize(), charset, false);
                names.put(source, super.inferBinaryName(location, file));
                sources.add(source);
            }
        }
        return sources;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return names.containsKey(file) ? names.get(file) : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
            throws IOException {
        return name.equals("module-info") && location == StandardLocation.SOURCE_PATH ? null
                : super.getJavaFileForInput(location, name, kind);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind,
            FileObject source) throws IOException {
        Path folder = output.resolve(tests.contains(source) ? "test" : "main");
        return fileManager.getJavaFileObjects(folder.resolve(name.replace('.', '/') + kind.extension))
                .iterator().next();
    }
}
