import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntStackTest {
    private IntStack stack;

    @BeforeEach
    void makeStack() {
        stack = new IntStack();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void pushAddsToTheSize(int count) {
        for (int item = 0; item < count; item++) {
            stack.push(item);
        }
        assertEquals(count, stack.size());
    }

    @Test
    void popGivesTheNewestFirst() {
        stack.push(4);
        stack.push(7);
        assertEquals(7, stack.pop());
        assertEquals(4, stack.pop());
    }

    @Test
    void popTakesFromTheSize() {
        stack.push(4);
        stack.pop();
        assertEquals(0, stack.size());
    }

    @Test
    void peekGivesTheNewest() {
        stack.push(4);
        stack.push(7);
        assertEquals(7, stack.peek());
    }

    @Test
    void peekTakesNothingOff() {
        stack.push(4);
        stack.peek();
        assertEquals(1, stack.size());
    }

    @Nested
    class WhenEmpty {
        @Test
        void sizeIsZero() {
            assertEquals(0, stack.size());
        }

        @Test
        void refusesToPop() {
            assertThrows(IllegalStateException.class, () -> stack.pop());
        }
    }
}
