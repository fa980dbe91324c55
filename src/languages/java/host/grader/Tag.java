package grader;

/** The one-byte tags of the protocol. {@code tags.rs} has the same ones for the grader's side. */
final class Tag {
    private Tag() {}

    /** What the grader asks of a JVM that waits for work. */
    static final class Command {
        static final char COMPILE = 'C';
        static final char LOAD = 'L';
        static final char CASE = 'K';

        private Command() {}
    }

    /** What one case does. */
    static final class TaskKind {
        static final char RUN = 'R';
        static final char SCRIPT = 'S';
        static final char DRAW = 'D';
        static final char TESTS = 'T';

        private TaskKind() {}
    }

    /** The kinds of expression in a script. */
    static final class Expression {
        static final char NULL = 'n';
        static final char BOOLEAN = 'b';
        static final char INT = 'i';
        static final char LONG = 'j';
        static final char DOUBLE = 'f';
        static final char CHAR = 'c';
        static final char STRING = 's';
        static final char VARIABLE = '$';
        static final char LATEST_OBJECT = '@';
        static final char CLASS = 'C';
        static final char CONSTANT = '.';
        static final char CAST = ')';
        static final char LIST = 'l';
        static final char ARRAY = '[';
        static final char NEW = 'N';
        static final char CALL = '(';

        private Expression() {}
    }

    /** The kinds of record that a JVM sends back. */
    static final class Record {
        static final char READY = 'R';
        static final char TYPED = 'K';
        static final char STATEMENT = 'S';
        static final char STDERR = 'E';
        static final char PICTURE = 'P';
        static final char EXITED = 'X';
        static final char RETURNED = 'V';
        static final char MISSING = 'M';
        static final char NO_WINDOW = 'W';
        static final char THREW = 'T';
        static final char DONE = 'Z';
        static final char BUILT = 'B';
        static final char BUILD_FAILED = 'F';
        static final char FAULT = '!';
        static final char TEST_BEGAN = '(';
        static final char TEST_ENDED = ')';

        private Record() {}
    }

    /** The kinds of value that a call returns. */
    static final class Value {
        static final char VOID = 'v';
        static final char NULL = 'n';
        static final char BOOLEAN = 'b';
        static final char INTEGER = 'i';
        static final char FLOAT = 'f';
        static final char CHAR = 'c';
        static final char STRING = 's';
        static final char OBJECT = 'o';
        static final char LIST_START = '[';
        static final char SET_START = '<';
        static final char MAP_START = '{';
        static final char INSTANCE = '@';
        static final char OPAQUE = '?';
        static final char CUT_OFF = '.';
        static final char LIST_END = ']';

        private Value() {}
    }

    /** How a test ended. */
    static final class TestEnd {
        static final char PASSED = 'p';
        static final char SKIPPED = 's';
        static final char FAILED = 'f';
        static final char THREW = 't';
        static final char TIMED_OUT = 'o';
        static final char MISFIT = 'm';

        private TestEnd() {}
    }

    /** Why there is no window to take a picture of. */
    static final class NoWindow {
        static final char NEVER_MADE = 'm';
        static final char NEVER_SHOWN = 's';
        static final char NEEDS_ARGUMENTS = 'a';

        private NoWindow() {}
    }
}
