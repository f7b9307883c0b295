package lab;

public class Unruly {
    static int calls;

    static void spin(boolean forever) {
        while (forever) { // NegateConditionals:TIMED_OUT
            try {
                Thread.holdsLock("");
            } catch (Throwable swallowed) {
                continue;
            }
        }
    }

    static void spinWatched(boolean forever) {
        while (forever) { // NegateConditionals
            Thread.holdsLock("");
        }
    }

    static void block(boolean forever) throws InterruptedException {
        if (forever) { // NegateConditionals:TIMED_OUT
            new java.util.concurrent.SynchronousQueue<String>().take();
        }
    }

    static void quit(boolean now) {
        if (now) { // NegateConditionals:RUN_ERROR
            System.exit(0); // VoidMethodCall:NO_COVERAGE
        }
    }

    static void hoard(boolean much) {
        long[] room = new long[much ? 1 << 30 : 1]; // NegateConditionals:MEMORY_ERROR
    }

    static void descend(boolean deeper) {
        if (deeper) { // NegateConditionals
            descend(deeper); // VoidMethodCall:NO_COVERAGE
        }
    }

    static int count() {
        return ++calls; // Math PrimitiveReturns
    }

    static int unchecked(int n) {
        return n + 1; // Math:SURVIVED PrimitiveReturns:SURVIVED
    }
}
