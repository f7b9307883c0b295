package gradus.mutation;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A program's classes with guards, those to mutate with probes as well; and its mutants. */
record Plan(Map<String, byte[]> guarded, Map<String, byte[]> probed, List<Mutant> mutants) implements Serializable {
    void write(Path path) throws IOException {
        try (var out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
            out.writeObject(this);
        }
    }

    /** The file comes from the prepare stage, and no student can write to it. */
    static Plan read(Path path) throws IOException, ClassNotFoundException {
        try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            return (Plan) in.readObject();
        }
    }
}
