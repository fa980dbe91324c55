import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Prints the contents of in.txt, one a line. Its arguments are a seed and the kind of input. */
public class Inputs {
    /** Differences on both sides of 0.001, but never within a tenth of it, where readings differ. */
    private static final double[] GAPS = {0, 0.0004, 0.00085, 0.00115, 0.0018, 0.004, 0.009, 0.3};

    private static Random random;

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        switch (args[1]) {
            case "pairs" -> pairs();
            case "triangles" -> triangles();
            case "words" -> words();
            default -> throw new IllegalArgumentException("no kind of input is called " + args[1]);
        }
    }

    private static void pairs() {
        for (double gap : GAPS) {
            for (int sign : new int[] {1, -1}) {
                double first = (random.nextInt(10_000) - 3_000) / 100.0;
                print(first, first + sign * gap);
            }
        }
    }

    /** For each gap, the corner that is nearly right comes first, second and third in turn. */
    private static void triangles() {
        for (double gap : GAPS) {
            for (int corner = 0; corner < 3; corner++) {
                // About half of the triangles have their legs along the axes.
                double angle = random.nextBoolean() ? 0 : random.nextDouble() * 2 * Math.PI;
                double cos = StrictMath.cos(angle);
                double sin = StrictMath.sin(angle);
                double x = (random.nextInt(25) - 12) / 4.0;
                double y = (random.nextInt(25) - 12) / 4.0;
                double a = 1 + random.nextInt(13) / 4.0;
                double b = 1 + random.nextInt(13) / 4.0;
                // Leaning the second leg this far along the first makes a*a + b*b - c*c equal the gap.
                double lean = (random.nextBoolean() ? gap : -gap) / (2 * a);

                List<double[]> points = new ArrayList<>();
                points.add(new double[] {x + a * cos, y + a * sin});
                points.add(new double[] {x + lean * cos - b * sin, y + lean * sin + b * cos});
                Collections.shuffle(points, random);
                points.add(corner, new double[] {x, y});
                print(points.stream().flatMapToDouble(java.util.Arrays::stream).toArray());
            }
        }
    }

    /** Twenty-six words that between them have every letter in every position. */
    private static void words() {
        List<List<Character>> columns = new ArrayList<>();
        for (int position = 0; position < 3; position++) {
            List<Character> letters = new ArrayList<>();
            for (char letter = 'A'; letter <= 'Z'; letter++) {
                letters.add(letter);
            }
            Collections.shuffle(letters, random);
            columns.add(letters);
        }
        for (int word = 0; word < 26; word++) {
            System.out.println("" + columns.get(0).get(word) + columns.get(1).get(word) + columns.get(2).get(word));
        }
    }

    /** Seven decimals keep the rounding far smaller than the distance of any gap from 0.001. */
    private static void print(double... numbers) {
        StringJoiner line = new StringJoiner(" ");
        for (double number : numbers) {
            line.add(BigDecimal.valueOf(number).setScale(7, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString());
        }
        System.out.println(line);
    }
}
