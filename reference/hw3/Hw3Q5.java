// Name: Model Answer
// Andrew ID: model
// Section: T

import java.io.File;
import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.util.Scanner;

/** Decodes the three capital letters in in.txt by moving each one place down the alphabet. */
public class Hw3Q5 {
    private static final int LETTERS = 26;

    public static void main(String[] args) throws FileNotFoundException {
        String word = new Scanner(new File("in.txt")).next();

        PrintWriter out = new PrintWriter("out.txt");
        // Starting with "" joins the letters as text. Adding chars alone would give a number.
        out.println("" + previous(word.charAt(0)) + previous(word.charAt(1)) + previous(word.charAt(2)));
        out.close();
    }

    private static char previous(char letter) {
        // Going 25 forward is going 1 back, and avoids -1, whose remainder in Java is -1.
        int position = (letter - 'A' + LETTERS - 1) % LETTERS;
        return (char) ('A' + position);
    }
}
