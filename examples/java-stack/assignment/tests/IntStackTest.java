import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntStackTest {
    private final IntStack stack = new IntStack();

    @Test
    void startsEmpty() {
        assertEquals(0, stack.size());
    }

    @Test
    void refusesToPopWhenEmpty() {
        assertThrows(NoSuchElementException.class, stack::pop);
    }

    @ParameterizedTest(name = "gives back {0} numbers in reverse")
    @ValueSource(ints = {1, 3, 100})
    void reverses(int count) {
        for (int i = 0; i < count; i++) {
            stack.push(i);
        }
        for (int i = count - 1; i >= 0; i--) {
            assertEquals(i, stack.pop());
        }
    }
}
