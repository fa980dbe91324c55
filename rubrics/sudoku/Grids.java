import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Prints cases for sudoku.toml. Its arguments are a seed, the method to call, and for each grid the
 * percentage of cells to fill, or "example" for the check's own grid.
 */
public class Grids {
    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        for (String filled : Arrays.copyOfRange(args, 2, args.length)) {
            String setup = filled.equals("example") ? "" : "setup = 'new Sudoku(" + grid(random, Integer.parseInt(filled)) + ")', ";
            for (int index = 1; index <= 9; index++) {
                System.out.println("{ " + setup + "call = '" + args[1] + "(" + index + ")' }");
            }
        }
    }

    /** A legal grid as Java: a fixed solution with its digits, rows and columns shuffled. */
    private static String grid(Random random, int percentFilled) {
        List<Integer> digits = shuffled(random, 9);
        List<Integer> rows = shuffledWithinBands(random);
        List<Integer> columns = shuffledWithinBands(random);
        int[][] cells = new int[9][9];
        for (int r = 0; r < 9; r++) {
            for (int c = 0; c < 9; c++) {
                int digit = 1 + digits.get((3 * rows.get(r) + rows.get(r) / 3 + columns.get(c)) % 9);
                cells[r][c] = random.nextInt(100) < percentFilled ? digit : 0;
            }
        }
        return "new int[][] " + Arrays.deepToString(cells).replace('[', '{').replace(']', '}');
    }

    /** An order of 0 to 8 that keeps each three together, as a grid must to stay legal. */
    private static List<Integer> shuffledWithinBands(Random random) {
        List<Integer> order = new ArrayList<>();
        for (int band : shuffled(random, 3)) {
            for (int line : shuffled(random, 3)) {
                order.add(3 * band + line);
            }
        }
        return order;
    }

    private static List<Integer> shuffled(Random random, int length) {
        List<Integer> numbers = new ArrayList<>();
        for (int number = 0; number < length; number++) {
            numbers.add(number);
        }
        Collections.shuffle(numbers, random);
        return numbers;
    }
}
