package gradus.mutation;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** Renames a faulty class that the teacher wrote, with its inner classes, to stand in for the right one. */
final class HandWritten extends Remapper {
    private final String right;
    private final String faulty;

    private HandWritten(String right, String faulty) {
        this.right = right.replace('.', '/');
        this.faulty = faulty.replace('.', '/');
    }

    static Mutant mutant(Map<String, byte[]> classes, String right, String faulty) {
        for (String name : List.of(right, faulty)) {
            if (!classes.containsKey(name)) {
                throw new IllegalArgumentException("the mutant " + right + "-" + faulty + " needs the class " + name
                    + ", which is not among the main sources");
            }
        }
        HandWritten names = new HandWritten(right, faulty);
        String source = Instrumenter.parse(classes.get(right)).sourceFile;
        Map<String, byte[]> renamed = new TreeMap<>();
        classes.forEach((name, bytes) -> {
            if (names.isFaulty(name.replace('.', '/'))) {
                ClassNode node = new ClassNode();
                new ClassReader(bytes).accept(new ClassRemapper(node, names), 0);
                node.sourceFile = source;
                renamed.put(node.name.replace('/', '.'), Instrumenter.guard(node));
            }
        });
        return new Mutant(right + " " + faulty, right + ":0", "replaced " + right + " with a faulty version",
            Mutant.NO_PROBE, renamed);
    }

    private boolean isFaulty(String name) {
        return name.equals(faulty) || name.startsWith(faulty + "$");
    }

    @Override
    public String map(String name) {
        return isFaulty(name) ? right + name.substring(faulty.length()) : name;
    }
}
