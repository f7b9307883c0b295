package gradus.mutation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;

/**
 * Loads the program and its tests afresh, so that no static field lasts from one trial to the next. It looks the same
 * with or without a mutant, and a class read as a resource is always the original.
 */
final class TrialLoader extends URLClassLoader {
    private static final byte[] GUARD = readGuard();

    final Class<?> guard;
    private final Map<String, byte[]> classes;

    TrialLoader(URL[] resources, Map<String, byte[]> classes) {
        super(resources, TrialLoader.class.getClassLoader());
        this.classes = classes;
        setDefaultAssertionStatus(true);
        guard = defineClass(Guard.class.getName(), GUARD, 0, GUARD.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static byte[] readGuard() {
        try (InputStream in = Guard.class.getResourceAsStream("Guard.class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
