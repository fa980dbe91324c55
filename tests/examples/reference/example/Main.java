// Sample Student, section A

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) throws IOException {
        // One program serves all the examples, so it takes its input in whichever way it comes.
        File file = new File("in.txt");
        Scanner in = file.exists() ? new Scanner(file) : new Scanner(System.in);
        if (args.length > 0) {
            System.out.print("Numbers? ");
        }
        int sum = in.nextInt() + in.nextInt();
        if (file.exists()) {
            Files.writeString(Path.of("out.txt"), sum + "\n");
        } else {
            System.out.println(args.length > 0 ? "Sum: " + sum : sum);
        }
    }
}
