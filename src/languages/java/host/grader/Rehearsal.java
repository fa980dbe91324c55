package grader;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Does what beginners' programs commonly do. It is compiled and run once for each JDK, so that
 * the classes which that needs go into the archives that later JVMs start from.
 */
public final class Rehearsal {
    private final int[][] grid;

    private Rehearsal(int[][] grid) {
        this.grid = grid;
    }

    private List<Integer> row(int index) {
        return Arrays.stream(grid[index]).boxed().collect(Collectors.toList());
    }

    public static void main(String[] args) throws IOException {
        Scanner keyboard = new Scanner(System.in);
        int count = keyboard.nextInt();
        double share = keyboard.hasNextDouble() ? keyboard.nextDouble() : keyboard.nextLong();
        String word = keyboard.next() + keyboard.nextLine().trim().toUpperCase();
        String line = new BufferedReader(new InputStreamReader(System.in)).readLine();
        try (PrintWriter out = new PrintWriter(new FileWriter("out.txt"))) {
            out.printf("%3d %.2f %s%n", count, share, new DecimalFormat("0.00").format(share));
        }
        try (Scanner in = new Scanner(new File("out.txt"))) {
            System.out.println(in.nextLine() + share + Arrays.toString(line.split("\\s+")));
        }
        Files.writeString(Path.of("out.txt"), Files.readString(Path.of("out.txt")) + Files.readAllLines(Path.of("out.txt")));

        List<Integer> values = new ArrayList<>(new Rehearsal(new int[][] {{3, 1}}).row(0));
        values.removeIf(value -> value == 0);
        values.sort(Integer::compare);
        Map<String, Integer> tally = new TreeMap<>();
        for (int value : values) {
            switch (word) {
                case "A" -> tally.merge(word, value, Integer::sum);
                default -> tally.put(word.repeat(2), new Random(value).nextInt(9));
            }
        }
        System.out.println(tally + " " + IntStream.range(0, count).map(i -> i * i).filter(i -> i > 0).sum());
    }
}
