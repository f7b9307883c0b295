import java.util.Arrays;
import java.util.NoSuchElementException;

public class IntStack {
    private int[] numbers = new int[8];
    private int size;

    public void push(int number) {
        if (size == numbers.length) numbers = Arrays.copyOf(numbers, 2 * size);
        numbers[size++] = number;
    }

    public int pop() {
        if (size == 0) throw new NoSuchElementException("the stack is empty");
        return numbers[--size];
    }

    public int size() {
        return size;
    }
}
