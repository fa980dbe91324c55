// Name: Model Answer
// Andrew ID: model
// Section: T

import java.io.File;
import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.util.Scanner;

/** Says whether the two numbers in in.txt are almost equal. */
public class Hw3Q2 {
    private static final double TOLERANCE = 0.001;

    public static void main(String[] args) throws FileNotFoundException {
        Scanner in = new Scanner(new File("in.txt"));
        double first = in.nextDouble();
        double second = in.nextDouble();

        // A comparison is already true or false, so it can be printed as it is.
        boolean almostEqual = Math.abs(first - second) < TOLERANCE;

        PrintWriter out = new PrintWriter("out.txt");
        out.println(almostEqual);
        out.close(); // Nothing reaches the file until the writer is closed.
    }
}
