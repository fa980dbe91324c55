package grader;

import java.util.List;
import java.util.Set;

/**
 * Runs tests with one framework. The implementations are in the folder {@code junit}, and are
 * compiled only when a course's tests need them, against the framework that is installed.
 */
public interface TestFramework {
    /** Runs those of the tests in {@code classes} whose ids are {@code wanted}, or all if that is null. */
    void run(List<Class<?>> classes, Set<List<String>> wanted, Listener listener);

    /** An id starts with the id of each group that its test is in, and holds no package name. */
    interface Listener {
        void beginGroup(List<String> id, String name);

        void beginTest(List<String> id, String name, String title, List<String> groups);

        /** {@code failure} is null if nothing went wrong. */
        void end(List<String> id, Throwable failure);

        void endAsSkipped(List<String> id);
    }
}
