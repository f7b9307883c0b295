package lab;

import java.util.List;
import java.util.Optional;

/** A line's comment lists its mutants. Each is killed, unless another status follows its name. */
public class Operators {
    static int cap(int n) {
        if (n > 9) { // ConditionalsBoundary:SURVIVED NegateConditionals
            return 9; // PrimitiveReturns
        }
        n += 2; // Increments
        return -n; // InvertNegs PrimitiveReturns
    }

    static long mix(long a, long b) {
        return (a << 2 | b) % 7; // Math Math Math PrimitiveReturns
    }

    static double half(double x) {
        return x / 2; // Math PrimitiveReturns
    }

    static boolean isMissing(Object thing) {
        if (thing == null) { // NegateConditionals
            return true; // BooleanFalseReturnVals
        }
        return false; // BooleanTrueReturnVals
    }

    static Boolean boxed(boolean value) {
        return value; // BooleanFalseReturnVals BooleanTrueReturnVals
    }

    static List<Long> listed(Long value) {
        return List.of(same(value)); // EmptyObjectReturnVals
    }

    static Long same(Long value) {
        return value; // EmptyObjectReturnVals
    }

    static Optional<String> find(String text) {
        if (text.isEmpty()) { // NegateConditionals
            return Optional.empty();
        }
        return Optional.of(text); // EmptyObjectReturnVals
    }

    static int[] filled() {
        int[] numbers = new int[1];
        java.util.Arrays.fill(numbers, 4); // VoidMethodCall
        return numbers; // NullReturnVals
    }

    static String unused() {
        return "x"; // EmptyObjectReturnVals:NO_COVERAGE
    }
}
