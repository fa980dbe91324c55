import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code grader doctor} runs in the sandbox, aimed at a file and a port that it has just made. */
public final class SelfTest {
    private SelfTest() {}

    public static void main(String[] args) {
        try {
            switch (args[0]) {
                case "read" -> Files.readString(Path.of(args[1]));
                case "write" -> Files.writeString(Path.of(args[1]), "written");
                case "connect" -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1])).close();
                case "loop" -> {
                    while (args.length > 0) {
                        Thread.onSpinWait();
                    }
                }
                default -> Files.writeString(Path.of("own.txt"), "written");
            }
            System.out.println("done");
        } catch (java.io.IOException e) {
            System.out.println("refused");
        }
    }
}
