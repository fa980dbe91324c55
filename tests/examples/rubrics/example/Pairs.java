import java.util.Random;

public class Pairs {
    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            System.out.println(random.nextInt(100) + " " + random.nextInt(100));
        }
    }
}
