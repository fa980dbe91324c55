// Name: Model Answer
// Andrew ID: model
// Section: T

import java.io.File;
import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.util.Scanner;

/** Encodes the three capital letters in in.txt by moving each one place up the alphabet. */
public class Hw3Q4 {
    private static final int LETTERS = 26;

    public static void main(String[] args) throws FileNotFoundException {
        String word = new Scanner(new File("in.txt")).next();

        PrintWriter out = new PrintWriter("out.txt");
        // Starting with "" joins the letters as text. Adding chars alone would give a number.
        out.println("" + next(word.charAt(0)) + next(word.charAt(1)) + next(word.charAt(2)));
        out.close();
    }

    private static char next(char letter) {
        // The remainder turns position 26, just past Z, back into position 0, which is A.
        int position = (letter - 'A' + 1) % LETTERS;
        return (char) ('A' + position);
    }
}
