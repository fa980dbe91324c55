/** Shows the example grid, and what your Sudoku class finds in each row, column and box of it. */
public class SudokuGame {
    private static final int[][] EXAMPLE = {
        {5, 3, 0, 0, 7, 0, 0, 0, 0},
        {6, 0, 0, 1, 9, 5, 0, 0, 0},
        {0, 9, 8, 0, 0, 0, 0, 6, 0},
        {8, 0, 0, 0, 6, 0, 0, 0, 3},
        {4, 0, 0, 8, 0, 3, 0, 0, 1},
        {7, 0, 0, 0, 2, 0, 0, 0, 6},
        {0, 6, 0, 0, 0, 0, 2, 8, 0},
        {0, 0, 0, 4, 1, 9, 0, 0, 5},
        {0, 0, 0, 0, 8, 0, 0, 7, 9},
    };

    public static void main(String[] args) {
        Sudoku puzzle = new Sudoku(EXAMPLE);
        puzzle.printGrid();
        for (int number = 1; number <= 9; number++) {
            System.out.print("\nRow " + number + ":    ");
            puzzle.printRow(number);
            System.out.print("Column " + number + ": ");
            puzzle.printCol(number);
            System.out.print("Box " + number + ":    ");
            puzzle.printBox(number);
        }
    }
}
