package grader;

import grader.desktop.Animation;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;

/**
 * Runs one case in a JVM of its own. As an agent it only prepares the streams, so that the java
 * launcher starts the submission's real {@code main} with no frame of ours beneath it.
 */
public final class SingleCase implements Thread.UncaughtExceptionHandler {
    private static Channel channel;
    private static Set<String> own;
    private static Task task;
    /** Given up when the heap is full, to leave room for saying so. */
    private static byte[] reserve = new byte[1 << 18];

    private SingleCase() {}

    public static void premain(String requestFile) throws IOException {
        boolean hasDesktop;
        // Tests get their request on stdin, so that the submission cannot read the marker later.
        try (InputStream request = requestFile == null
                ? new ByteArrayInputStream(System.in.readAllBytes())
                : new FileInputStream(requestFile)) {
            Input input = new Input(request);
            channel = new Channel(input.marker(), false);
            own = new HashSet<>(input.texts());
            hasDesktop = input.flag();
            new Streams(input).install(System.in, channel);
            System.setErr(new LauncherErrors(System.err, own));
            task = Task.read(input);
        }
        if (hasDesktop) {
            Animation.prepare(Thread.currentThread(), task instanceof Drawing);
        }
        Thread.currentThread().setUncaughtExceptionHandler(new SingleCase());
        channel.send(new Message(Tag.Record.READY));
        if (task instanceof Drawing) {
            Thread.currentThread().setUncaughtExceptionHandler(null);
            Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> end(Outcomes.threw(thrown, own)));
            new Thread(SingleCase::perform, "photographer").start();
        } else if (task instanceof Task.Main program) {
            // The launcher would report a failing static initialiser only as text.
            try {
                Class.forName(program.entry, true, ClassLoader.getSystemClassLoader());
            } catch (ClassNotFoundException | VerifyError | ClassFormatError e) {
                end(Message.fault(e));
            } catch (Error e) {
                end(Outcomes.threw(e, own));
            }
            if (hasDesktop) {
                new WindowCloser(Thread.currentThread()).start();
            }
        }
    }

    /** The entry point for a task that does not start at the submission's own. */
    public static void main(String[] args) {
        if (!(task instanceof Drawing)) {
            perform();
        }
    }

    private static void perform() {
        end(task.outcome(ClassLoader.getSystemClassLoader(), channel, own));
    }

    /** Returns the names of the classes that were compiled with the submission. */
    static Set<String> ownClasses() {
        return own;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        reserve = null;
        channel.send(Outcomes.threw(thrown, own));
    }

    static void end(Message outcome) {
        channel.send(outcome);
        Runtime.getRuntime().halt(0);
    }
}
