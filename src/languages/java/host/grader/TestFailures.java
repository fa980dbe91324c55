package grader;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what a test threw. It names no class of JUnit's, since the host is compiled without those. */
final class TestFailures {
    private static final int MAX_CAUSES = 50;
    private static final int MAX_COMPARED_CHARS = 20_000;

    /** A part of a test file that was set aside throws this; see {@code set_aside.rs}. */
    private static final Pattern MISFIT = Pattern.compile("grader-misfit-(\\d{1,9})");

    private TestFailures() {}

    static Message write(Message message, Throwable failure) {
        List<Throwable> all = withCauses(failure);
        for (Throwable each : all) {
            Matcher misfit = MISFIT.matcher(Outcomes.messageOf(each));
            if (misfit.find()) {
                return message.tag(Tag.TestEnd.MISFIT).number(Long.parseLong(misfit.group(1)));
            }
        }
        if (isTimeout(failure)) {
            return message.tag(Tag.TestEnd.TIMED_OUT);
        }
        // Of the failures that `assertAll` gathers, the first is shown.
        boolean isSeveral = failure.getClass().getSimpleName().endsWith("MultipleFailuresError") && all.size() > 1;
        Throwable shown = isSeveral ? all.get(1) : failure;
        if (!(shown instanceof AssertionError)) {
            return Outcomes.withThrown(message.tag(Tag.TestEnd.THREW), shown, SingleCase.ownClasses());
        }
        Outcomes.withThrown(message.tag(Tag.TestEnd.FAILED), shown, SingleCase.ownClasses());
        return message.texts(comparedSides(shown));
    }

    private static List<Throwable> withCauses(Throwable failure) {
        List<Throwable> all = new ArrayList<>(List.of(failure));
        for (int index = 0; index < all.size() && all.size() < MAX_CAUSES; index++) {
            if (all.get(index).getCause() != null) {
                all.add(all.get(index).getCause());
            }
            all.addAll(List.of(all.get(index).getSuppressed()));
        }
        return all;
    }

    private static boolean isTimeout(Throwable failure) {
        String type = failure.getClass().getName();
        String text = Outcomes.messageOf(failure);
        return type.equals("org.junit.runners.model.TestTimedOutException")
                || type.equals("java.util.concurrent.TimeoutException") && text.contains("timed out after")
                || type.startsWith("org.opentest4j.")
                        && (text.contains("execution timed out after") || text.contains("execution exceeded timeout"));
    }

    /** Returns the expected and the actual value, or nothing if the failure does not hold both. */
    private static List<String> comparedSides(Throwable failure) {
        List<String> sides = new ArrayList<>();
        try {
            for (String getter : List.of("getExpected", "getActual")) {
                Object side = failure.getClass().getMethod(getter).invoke(failure);
                if (side == null) {
                    return List.of();
                }
                if (!(side instanceof String)) {
                    side = side.getClass().getMethod("getStringRepresentation").invoke(side);
                }
                String text = String.valueOf(side);
                sides.add(text.substring(0, Math.min(text.length(), MAX_COMPARED_CHARS)));
            }
        } catch (ReflectiveOperationException absent) {
            return List.of();
        }
        return sides;
    }
}
