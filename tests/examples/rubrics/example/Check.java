import java.io.File;
import java.io.IOException;
import java.util.Scanner;

public class Check {
    public static void main(String[] args) throws IOException {
        int least = new Scanner(new File(args[0])).nextInt();
        Scanner output = new Scanner(new File(args[1]));
        System.out.println(output.hasNextInt() && output.nextInt() > least ? "right" : "wrong: it must be above " + least);
    }
}
