package grader;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Set;

/** What a case does with the submission's classes. */
abstract class Task {
    static Task read(Input input) throws IOException {
        int tag = input.tag();
        return switch (tag) {
            case Tag.TaskKind.RUN -> new Main(input);
            case Tag.TaskKind.SCRIPT -> new Script(input);
            case Tag.TaskKind.DRAW -> new Drawing(input);
            case Tag.TaskKind.TESTS -> new Tests(input);
            default -> throw new IOException("unknown task " + tag);
        };
    }

    /** The submission's own exceptions come out wrapped in {@link InvocationTargetException}. */
    abstract Message perform(ClassLoader loader, Channel channel) throws ReflectiveOperationException;

    /** Performs the task, telling the submission's failures from the host's. */
    final Message outcome(ClassLoader loader, Channel channel, Set<String> own) {
        try {
            return perform(loader, channel);
        } catch (InvocationTargetException e) {
            return Outcomes.threw(e.getCause(), own);
        } catch (ExceptionInInitializerError | StackOverflowError | OutOfMemoryError e) {
            return Outcomes.threw(e, own);
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            // An Error thrown by a static initialiser arrives unwrapped.
            for (StackTraceElement frame : e.getStackTrace()) {
                if (own.contains(frame.getClassName())) {
                    return Outcomes.threw(e, own);
                }
            }
            return Message.fault(e);
        }
    }

    /** Runs a program from its {@code main}. */
    static final class Main extends Task {
        final String entry;
        private final String[] args;

        Main(Input input) throws IOException {
            entry = input.text();
            args = input.texts().toArray(new String[0]);
        }

        @Override
        Message perform(ClassLoader loader, Channel channel) throws ReflectiveOperationException {
            MainMethod.call(Class.forName(entry, true, loader), args);
            return Outcomes.exited(0);
        }
    }
}
