import java.util.Arrays;
import java.util.NoSuchElementException;

public class IntStack {
    private int[] items = new int[8];
    private int size;

    public void push(int item) {
        if (size == items.length) items = Arrays.copyOf(items, 2 * size);
        items[size++] = item;
    }

    public int pop() {
        if (size == 0) throw new NoSuchElementException("the stack is empty");
        return items[--size];
    }

    public int length() {
        return size;
    }
}
