import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class GrowthTest {
    @Test
    void holdsTenThousand() {
        IntStack stack = new IntStack();
        for (int item = 1; item <= 10_000; item++) {
            stack.push(item);
        }
        for (int item = 10_000; item >= 1; item--) {
            assertEquals(item, stack.pop());
        }
    }
}
