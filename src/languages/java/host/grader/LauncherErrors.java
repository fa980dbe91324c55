package grader;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * The stderr of a JVM that runs one case. If the launcher cannot initialise or construct the main
 * class, it prints the exception here and tells no handler. This reports it like any other crash.
 */
final class LauncherErrors extends PrintStream {
    private final Set<String> own;

    LauncherErrors(PrintStream stderr, Set<String> own) {
        super(stderr, true, StandardCharsets.UTF_8);
        this.own = own;
    }

    /** A stack trace starts with a call of this method on the exception itself. */
    @Override
    public void println(Object value) {
        if (value instanceof Throwable thrown && isCalledByLauncher()) {
            SingleCase.end(Outcomes.threw(thrown, own));
        }
        super.println(value);
    }

    /** The launcher is native code, so no frame lies beneath its call of printStackTrace. */
    private static boolean isCalledByLauncher() {
        StackWalker.StackFrame outermost = StackWalker.getInstance()
                .walk(frames -> frames.reduce((inner, outer) -> outer))
                .orElseThrow();
        return outermost.getClassName().equals(Throwable.class.getName())
                && outermost.getMethodName().equals("printStackTrace");
    }
}
