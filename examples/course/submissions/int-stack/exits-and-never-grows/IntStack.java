public class IntStack {
    private int[] items = new int[100];
    private int count = 0;

    public void push(int item) {
        items[count++] = item;
    }

    public int pop() {
        if (count == 0) {
            System.out.println("Nothing to pop");
            System.exit(0);
        }
        return items[--count];
    }

    public int peek() {
        return items[0];
    }

    public int size() {
        return count;
    }
}
