import java.util.Scanner;

/** An n by n square of whole numbers, which can tell whether it is a magic square. */
public class Square {
    /** The one Scanner for the whole program, so that no input is lost between two of them. */
    static final Scanner KEYBOARD = new Scanner(System.in);

    private int[][] square;
    private int n;

    /** Makes a square with n rows and n columns, to be filled by readsquare. */
    public Square(int n) {
        this.n = n;
        square = new int[n][n];
    }

    /** Asks for each number in turn, row by row. People count rows and columns from 1. */
    public void readsquare() {
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < n; c++) {
                System.out.println("Enter num for row " + (r + 1) + " col " + (c + 1) + ":");
                square[r][c] = KEYBOARD.nextInt();
            }
        }
    }

    /** True if the square holds 1 to n*n, and its rows, columns and diagonals all have one sum. */
    public boolean isMagic() {
        int target = sumNW_SE_Diag();
        for (int i = 0; i < n; i++) {
            if (sumRow(i) != target || sumCol(i) != target) {
                return false;
            }
        }
        return sumNE_SW_Diag() == target && nums1toNsquared();
    }

    /** There are n*n cells, so if all are in range and none repeats, each number is there once. */
    private boolean nums1toNsquared() {
        boolean[] seen = new boolean[n * n];
        for (int[] row : square) {
            for (int number : row) {
                // The range is checked first, because the number is about to be used as an index.
                if (number < 1 || number > seen.length || seen[number - 1]) {
                    return false;
                }
                seen[number - 1] = true;
            }
        }
        return true;
    }

    /** The sum from the top left corner to the bottom right. */
    private int sumNW_SE_Diag() {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += square[i][i];
        }
        return sum;
    }

    /** The sum from the top right corner to the bottom left. */
    private int sumNE_SW_Diag() {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += square[i][n - 1 - i];
        }
        return sum;
    }

    /** The sum of row r, counting from 0. */
    private int sumRow(int r) {
        int sum = 0;
        for (int number : square[r]) {
            sum += number;
        }
        return sum;
    }

    /** The sum of column c, counting from 0. */
    private int sumCol(int c) {
        int sum = 0;
        for (int[] row : square) {
            sum += row[c];
        }
        return sum;
    }

    /** The square in its frame, with a newline after every line. */
    @Override
    public String toString() {
        String rule = "|-------".repeat(n) + "|\n";
        StringBuilder picture = new StringBuilder(rule);
        for (int[] row : square) {
            for (int number : row) {
                picture.append(String.format("|%4d   ", number));
            }
            picture.append("|\n").append(rule);
        }
        return picture.toString();
    }
}
