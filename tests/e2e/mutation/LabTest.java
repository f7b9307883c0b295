package lab;

import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabTest {
    @ParameterizedTest
    @CsvSource({"10, 9", "1, -3"})
    void caps(int given, int wanted) {
        assertEquals(wanted, Operators.cap(given));
    }

    @Test
    void computes() {
        assertEquals(6, Operators.mix(3, 1));
        assertEquals(1.5, Operators.half(3));
    }

    @Test
    void returns() {
        assertTrue(Operators.isMissing(null) && Operators.boxed(true));
        assertFalse(Operators.isMissing("") || Operators.boxed(false));
        assertEquals(List.of(5L), Operators.listed(5L));
        assertEquals("a", Operators.find("a").get());
        assertEquals(4, Operators.filled()[0]);
    }

    @Test
    void filtered() throws Exception {
        int[] array = {3};
        Filtered.loops(List.of(2), array);
        assertEquals(List.of(5, 1), List.of(Filtered.total, array[0]));
        assertEquals(3, new Filtered.Point(5).compareTo(new Filtered.Point(2)));
        Filtered.resources("a");
        assertEquals('b', Filtered.total);
    }

    @Test
    void ends() throws Exception {
        Unruly.spin(false);
        Unruly.block(false);
        Unruly.quit(false);
        Unruly.hoard(false);
        Unruly.descend(false);
    }

    @Nested
    @TestMethodOrder(MethodOrderer.MethodName.class)
    class InOrder {
        @Test
        void first() {
            assertEquals(1, Unruly.count());
        }

        @Test
        void second() {
            Unruly.unchecked(1);
            assertEquals(1, Unruly.calls);
        }
    }
}
