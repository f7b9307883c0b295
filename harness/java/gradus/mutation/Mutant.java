package gradus.mutation;

import java.io.Serializable;
import java.util.Map;

/**
 * One fault. `classes` take the place of those of the same names, and are ready to load. `probe` marks the changed
 * code in the classes that record coverage; it is NO_PROBE when any test may notice.
 */
record Mutant(String name, String location, String description, int probe, Map<String, byte[]> classes)
    implements Serializable {
    static final int NO_PROBE = -1;
}
