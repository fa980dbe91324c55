import java.util.ArrayDeque;
import java.util.Deque;

public class IntStack {
    private final Deque<Integer> items = new ArrayDeque<>();

    public void push(int item) {
        items.push(item);
    }

    public int pop() {
        if (items.isEmpty()) {
            throw new IllegalStateException("empty");
        }
        return items.pop();
    }

    public int size() {
        return items.size();
    }
}
