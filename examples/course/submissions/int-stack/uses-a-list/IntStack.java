import java.util.ArrayList;
import java.util.List;

public class IntStack {
    private final List<Integer> items = new ArrayList<>();

    public void push(int item) {
        items.add(item);
    }

    public int pop() {
        peek();
        return items.remove(size() - 1);
    }

    public int peek() {
        if (items.isEmpty()) {
            throw new IllegalStateException();
        }
        return items.get(size() - 1);
    }

    public int size() {
        return items.size();
    }
}
