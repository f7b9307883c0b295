import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Scanner;
import org.junit.jupiter.api.Test;

class SumTest {
    @Test
    void addsOneNumber() {
        assertEquals(7, Sum.total(new Scanner("7")));
    }

    @Test
    void goesBeyondAnInt() {
        assertEquals(4_000_000_000L, Sum.total(new Scanner("2000000000 2000000000")));
    }
}
