// Sample Student, section A

public class Counter {
    private int count;

    public Counter(int start) {
        count = start;
    }

    public void add(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("negative");
        }
        count += amount;
    }

    public int getCount() {
        return count;
    }

    // Minutes past the hour, from seconds past midnight.
    static int minutesOf(int seconds) {
        return seconds / 60 % 60;
    }

    static int factorial(int n) {
        return n == 0 ? 1 : n * factorial(n - 1);
    }
}
