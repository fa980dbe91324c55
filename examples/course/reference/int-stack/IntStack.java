import java.util.Arrays;

/** A stack of ints, with no greatest size. */
public class IntStack {
    private int[] items = new int[8];
    private int size;

    public void push(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size] = item;
        size++;
    }

    public int pop() {
        int top = peek();
        size--;
        return top;
    }

    public int peek() {
        if (size == 0) {
            throw new IllegalStateException("The stack is empty.");
        }
        return items[size - 1];
    }

    public int size() {
        return size;
    }
}
