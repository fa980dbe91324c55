import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints cases for magic-square.toml. Its arguments are a seed and the family of squares wanted. */
public class Squares {
    /** One magic square of each size that has any, row by row. */
    private static final int[][] MAGIC = {
        {1},
        {8, 1, 6, 3, 5, 7, 4, 9, 2},
        {16, 3, 2, 13, 5, 10, 11, 8, 9, 6, 7, 12, 4, 15, 14, 1},
        {17, 24, 1, 8, 15, 23, 5, 7, 14, 16, 4, 6, 13, 20, 22, 10, 12, 19, 21, 3, 11, 18, 25, 2, 9},
    };

    /** Sizes 3 to 5, with every sum right but that of the diagonal from the top left. */
    private static final int[][] FALLING_DIAGONAL_OFF = {
        {1, 8, 6, 9, 4, 2, 5, 3, 7},
        {2, 1, 15, 16, 14, 12, 3, 5, 11, 8, 6, 9, 7, 13, 10, 4},
        {17, 24, 8, 1, 15, 23, 5, 14, 7, 16, 4, 6, 20, 13, 22, 10, 12, 21, 19, 3, 11, 18, 2, 25, 9},
    };

    private static Random random;

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        for (int n = 1; n <= 5; n++) {
            switch (args[1]) {
                case "driver" -> driver(n, shuffled(n));
                case "driver-one-digit" -> driver(n, random.ints(n * n, 1, Math.min(9, n * n) + 1).toArray());
                case "sumRow", "sumCol" -> eachIndex(n, args[1]);
                case "any" -> object(n, shuffled(n));
                case "repeats" -> repeats(n);
                case "out-of-range" -> outOfRange(n);
                case "one-line-off" -> oneLineOff(n);
                case "wrong-numbers" -> wrongNumbers(n);
                default -> throw new IllegalArgumentException("no family of squares is called " + args[1]);
            }
        }
    }

    private static void eachIndex(int n, String method) {
        int[] cells = shuffled(n);
        for (int index = 0; index < n; index++) {
            print("setup = '" + setup(n) + "', call = '" + method + "(" + index + ")', input = \"" + typed(cells) + "\"");
        }
    }

    private static void repeats(int n) {
        object(n, shuffled(n));
        if (n == 1) {
            return;
        }
        // The least and the greatest number go missing, and the first and the last cell repeat.
        int last = n * n - 1;
        object(n, replaced(shuffled(n), 1, 2));
        object(n, replaced(shuffled(n), n * n, n * n - 1));
        int[] ends = shuffled(n);
        ends[last] = ends[0];
        object(n, ends);
        // Two numbers move towards each other, which leaves the total as it should be.
        object(n, replaced(replaced(shuffled(n), 1, 2), n * n, n * n - 1));
        if (n % 2 == 1) {
            object(n, filled(n, (n * n + 1) / 2));
        }
    }

    private static void outOfRange(int n) {
        object(n, shuffled(n));
        object(n, replaced(shuffled(n), 1, 0));
        object(n, replaced(shuffled(n), n * n, n * n + 1));
        int any = 1 + random.nextInt(n * n);
        object(n, replaced(shuffled(n), any, n % 2 == 0 ? -any : 100 + any));
        object(n, replaced(shuffled(n), 1, -1));
    }

    /** Permutations in which the rows, the columns or a single diagonal spoil the magic. */
    private static void oneLineOff(int n) {
        if (n == 2) {
            object(n, shuffled(n));
            return;
        }
        object(n, magic(n));
        if (n == 1) {
            return;
        }
        int[] oneDiagonal = random.nextBoolean() ? FALLING_DIAGONAL_OFF[n - 3] : transposed(n, FALLING_DIAGONAL_OFF[n - 3]);
        object(n, oneDiagonal);
        object(n, mirrored(n, oneDiagonal));
        for (int row = 0; row < n / 2; row++) {
            twoLinesOff(n, row, n - 1 - row);
        }
        if (n == 5) {
            twoLinesOff(n, 3, 4);
        }
    }

    /** A magic square in which only these two rows are spoilt, and the same with columns. */
    private static void twoLinesOff(int n, int upper, int lower) {
        int[] cells = magic(n);
        // Swapping within a column keeps its sum, and this one meets no diagonal in either row.
        int column = IntStream.range(0, n)
                .filter(c -> c != upper && c != lower && c != n - 1 - upper && c != n - 1 - lower)
                .findFirst()
                .orElseThrow();
        int[] swapped = cells.clone();
        swapped[upper * n + column] = cells[lower * n + column];
        swapped[lower * n + column] = cells[upper * n + column];
        object(n, swapped);
        object(n, transposed(n, swapped));
    }

    /** Squares whose sums all agree, though their numbers are not 1 to n*n. */
    private static void wrongNumbers(int n) {
        object(n, filled(n, n == 1 ? 5 : (n * n + 1) / 2));
        if (n != 2) {
            object(n, magic(n));
            object(n, Arrays.stream(magic(n)).map(number -> number + 1).toArray());
        }
    }

    private static int[] magic(int n) {
        int[] cells = MAGIC[Math.max(0, n - 2)];
        for (int turn = random.nextInt(8); turn > 0; turn--) {
            cells = turn % 2 == 0 ? mirrored(n, cells) : transposed(n, cells);
        }
        return cells;
    }

    private static int[] mirrored(int n, int[] cells) {
        return IntStream.range(0, n * n).map(at -> cells[at / n * n + n - 1 - at % n]).toArray();
    }

    private static int[] transposed(int n, int[] cells) {
        return IntStream.range(0, n * n).map(at -> cells[at % n * n + at / n]).toArray();
    }

    private static int[] order(int length) {
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, length).boxed().toList());
        Collections.shuffle(numbers, random);
        return numbers.stream().mapToInt(Integer::intValue).toArray();
    }

    private static int[] shuffled(int n) {
        return Arrays.stream(order(n * n)).map(number -> number + 1).toArray();
    }

    private static int[] filled(int n, int number) {
        return IntStream.range(0, n * n).map(at -> number).toArray();
    }

    private static int[] replaced(int[] cells, int old, int instead) {
        return Arrays.stream(cells).map(number -> number == old ? instead : number).toArray();
    }

    private static void driver(int n, int[] cells) {
        print("input = \"" + n + "\\n" + typed(cells) + "n\\n\"");
    }

    private static void object(int n, int[] cells) {
        print("setup = '" + setup(n) + "', input = \"" + typed(cells) + "\"");
    }

    private static String setup(int n) {
        return "new Square(" + n + "); readsquare()";
    }

    private static String typed(int[] cells) {
        return Arrays.stream(cells).mapToObj(number -> number + "\\n").collect(Collectors.joining());
    }

    private static void print(String keys) {
        System.out.println("{ " + keys + " }");
    }
}
