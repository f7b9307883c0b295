package gradus.mutation;

import gradus.core.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;

/** MakeMutants CLASSES PLAN: saves the mutants of a folder of classes. */
public final class MakeMutants {
    private MakeMutants() {
    }

    public static void main(String[] arguments) throws IOException {
        try {
            Planner.plan(classesIn(Path.of(arguments[0])), new Settings()).write(Path.of(arguments[1]));
        } catch (IllegalArgumentException refusal) {
            System.err.println(refusal.getMessage());
            System.exit(1);
        }
    }

    /** By name, in order. A resource may be a class file too, so those outside their package are left out. */
    static Map<String, byte[]> classesIn(Path folder) throws IOException {
        Map<String, byte[]> classes = new TreeMap<>();
        for (Path file : Options.filesIn(folder)) {
            if (file.toString().endsWith(".class")) {
                byte[] bytes = Files.readAllBytes(file);
                String name = new ClassReader(bytes).getClassName();
                if (file.equals(folder.resolve(name + ".class"))) {
                    classes.put(name.replace('/', '.'), bytes);
                }
            }
        }
        return classes;
    }
}
