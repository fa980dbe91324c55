package grader;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs case after case of one submission in one JVM, each with its own class loader, thread and
 * streams. The grader sends here only code whose effects this can undo.
 */
public final class Host {
    /** Each System.exit leaves a thread behind, and each case may leave files open. */
    private static final int MAX_EXITS = 48;
    private static final int MAX_CASES = 600;
    /** A case that is killed has had its output sent at least this recently. */
    private static final long FLUSH_NANOS = 20_000_000;

    private static Thread host;
    private static volatile Message outcome;
    private static int exits;

    private Host() {}

    public static void main(String[] args) throws IOException {
        host = Thread.currentThread();
        Input input = new Input(System.in);
        Channel channel = new Channel(input.marker(), true);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        channel.send(new Message(Tag.Record.READY));
        channel.flush();

        Map<String, byte[]> classes = new HashMap<>();
        Set<String> own = Set.of();
        int cases = 0;
        for (int tag = input.tag(); tag >= 0; tag = input.tag()) {
            if (tag == Tag.Command.LOAD) {
                classes = readClasses(input);
                own = Set.copyOf(classes.keySet());
                // The classes of the course's jars follow the submission's own.
                classes.putAll(readClasses(input));
                continue;
            }
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            new Streams(input).install(new ByteArrayInputStream(input.bytes()), channel);
            channel.send(run(Task.read(input), classes, own, channel));
            boolean isReusable = ++cases < MAX_CASES && exits < MAX_EXITS && hasRoom();
            channel.send(new Message(Tag.Record.DONE).number(isReusable ? 1 : 0));
            channel.flush();
        }
    }

    private static Map<String, byte[]> readClasses(Input input) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        for (int left = input.count(); left > 0; left--) {
            classes.put(input.text(), input.bytes());
        }
        return classes;
    }

    /**
     * Stands in for {@link System#exit}. The thread stops here for good: unwinding it would run
     * {@code finally} blocks, and so flush files that a real exit leaves unwritten.
     */
    public static void exit(int status) {
        exits++;
        finish(Outcomes.exited(status));
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    private static void finish(Message message) {
        outcome = message;
        LockSupport.unpark(host);
    }

    private static Message run(Task task, Map<String, byte[]> classes, Set<String> own, Channel channel)
            throws IOException {
        outcome = null;
        Thread thread = new Thread("main") {
            @Override
            public void run() {
                finish(task.outcome(getContextClassLoader(), channel, own));
            }
        };
        thread.setContextClassLoader(new Loader(classes));
        thread.setDaemon(true);
        thread.start();
        for (LockSupport.parkNanos(FLUSH_NANOS); outcome == null; LockSupport.parkNanos(FLUSH_NANOS)) {
            if (!thread.isAlive() && outcome == null) {
                // With the heap still full, even the report of that could not be made.
                return Outcomes.threw(new OutOfMemoryError("Java heap space"), own);
            }
            channel.flush();
        }
        return outcome;
    }

    /** Whether the next case would have about as much heap as in a new JVM. */
    private static boolean hasRoom() {
        Runtime runtime = Runtime.getRuntime();
        if (exits > 0 && runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 8) {
            System.gc();
            return runtime.totalMemory() - runtime.freeMemory() <= runtime.maxMemory() / 16;
        }
        return true;
    }

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) {
            super("app", Host.class.getClassLoader());
            this.classes = classes;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] code = classes.get(name);
            if (code == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }
    }
}
