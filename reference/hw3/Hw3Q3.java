// Name: Model Answer
// Andrew ID: model
// Section: T

import java.io.File;
import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.util.Scanner;

/** Says whether the three points in in.txt are the corners of a right triangle. */
public class Hw3Q3 {
    private static final double TOLERANCE = 0.001;

    public static void main(String[] args) throws FileNotFoundException {
        Scanner in = new Scanner(new File("in.txt"));
        double x0 = in.nextDouble();
        double y0 = in.nextDouble();
        double x1 = in.nextDouble();
        double y1 = in.nextDouble();
        double x2 = in.nextDouble();
        double y2 = in.nextDouble();

        // Pythagoras needs only the squares of the sides, so no square root is taken.
        double first = squaredDistance(x0, y0, x1, y1);
        double second = squaredDistance(x1, y1, x2, y2);
        double third = squaredDistance(x2, y2, x0, y0);

        // Only the longest side can be the hypotenuse. Taking it from the total leaves the other two.
        double hypotenuse = Math.max(first, Math.max(second, third));
        double legs = first + second + third - hypotenuse;

        PrintWriter out = new PrintWriter("out.txt");
        out.println(Math.abs(legs - hypotenuse) < TOLERANCE);
        out.close();
    }

    private static double squaredDistance(double fromX, double fromY, double toX, double toY) {
        return Math.pow(toX - fromX, 2) + Math.pow(toY - fromY, 2);
    }
}
