package lab;

import java.io.StringReader;
import java.util.List;
import java.util.logging.Logger;

public class Filtered {
    static final int START = start(3);
    static int total;

    enum Size {
        SMALL(1);

        final int area;

        Size(int side) {
            area = side * side;
        }
    }

    record Point(int x) implements Comparable<Point> {
        public int compareTo(Point other) {
            return x - other.x; // Math PrimitiveReturns
        }
    }

    @interface DoNotMutate {
    }

    private static int start(int n) {
        return n + 1;
    }

    @DoNotMutate
    static int marked(int n) {
        return n + 1;
    }

    static void loops(List<Integer> list, int[] array) {
        assert array.length > 0 && list != null;
        Logger.getGlobal().fine("size " + (array.length + 1));
        for (int n : list) {
            total += n; // Math
        }
        for (int n : array) {
            total += n; // Math
        }
        for (int i = 0; i < 2; i++) { // ConditionalsBoundary NegateConditionals
            array[0] = i;
        }
    }

    static void resources(String word) throws Exception {
        try (StringReader reader = open(word)) {
            switch (word) {
                case "a" -> total = reader.read();
                case "b" -> total = 0;
                default -> throw new IllegalStateException();
            }
        } finally {
            total++; // Math
        }
    }

    static StringReader open(String word) {
        return new StringReader(word); // NullReturnVals
    }
}
