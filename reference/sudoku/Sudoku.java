import java.util.ArrayList;

/**
 * A Sudoku grid. Rows, columns and boxes are numbered from 1 to 9; the boxes run left to right and
 * then downwards.
 */
public class Sudoku {
    private static final int SIZE = 9;
    private static final int BOX_SIZE = 3;
    private static final int EMPTY = 0;

    private final int[][] grid = new int[SIZE][];

    /** Copies the grid, so that later changes to the caller's array do not reach this one. */
    public Sudoku(int[][] start) {
        for (int row = 0; row < SIZE; row++) {
            grid[row] = start[row].clone();
        }
    }

    /** The only place that knows that arrays count from 0. */
    public int getValue(int row, int col) {
        return grid[row - 1][col - 1];
    }

    private ArrayList<Integer> getRowValues(int row) {
        return valuesIn(row, 1, 1, SIZE);
    }

    private ArrayList<Integer> getColumnValues(int col) {
        return valuesIn(1, col, SIZE, 1);
    }

    private ArrayList<Integer> getBoxValues(int box) {
        // Counting boxes from 0, the quotient says how many lie above this one, and the remainder
        // how many lie to its left.
        int boxesAbove = (box - 1) / BOX_SIZE;
        int boxesToTheLeft = (box - 1) % BOX_SIZE;
        return valuesIn(boxesAbove * BOX_SIZE + 1, boxesToTheLeft * BOX_SIZE + 1, BOX_SIZE, BOX_SIZE);
    }

    /** The numbers in a rectangle of cells. A row, a column and a box are all rectangles. */
    private ArrayList<Integer> valuesIn(int top, int left, int height, int width) {
        ArrayList<Integer> values = new ArrayList<>();
        for (int row = top; row < top + height; row++) {
            for (int col = left; col < left + width; col++) {
                if (getValue(row, col) != EMPTY) {
                    values.add(getValue(row, col));
                }
            }
        }
        return values;
    }

    /** Prints the whole grid, with a dot for each empty cell. */
    public void printGrid() {
        for (int[] row : grid) {
            for (int value : row) {
                System.out.print(value == EMPTY ? ". " : value + " ");
            }
            System.out.println();
        }
    }

    public void printRow(int row) {
        printValues(getRowValues(row));
    }

    public void printCol(int col) {
        printValues(getColumnValues(col));
    }

    public void printBox(int box) {
        printValues(getBoxValues(box));
    }

    private static void printValues(ArrayList<Integer> values) {
        for (int value : values) {
            System.out.print(value + " ");
        }
        System.out.println();
    }
}
