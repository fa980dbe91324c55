package grader;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes the records that say how a case ended. */
final class Outcomes {
    private static final int MAX_FRAMES = 8;

    private Outcomes() {}

    static Message exited(int status) {
        // A process keeps only the low byte of its status.
        return new Message(Tag.Record.EXITED).number(status & 0xff);
    }

    /** {@code own} names the submission's classes, so that no other frame is reported. */
    static Message threw(Throwable thrown, Set<String> own) {
        return withThrown(new Message(Tag.Record.THREW), thrown, own);
    }

    static Message withThrown(Message message, Throwable thrown, Set<String> own) {
        Throwable cause = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null ? thrown.getCause() : thrown;
        List<String> classes = new ArrayList<>();
        for (Class<?> type = cause.getClass(); type != Object.class; type = type.getSuperclass()) {
            classes.add(type.getName());
        }
        message.texts(classes).text(messageOf(cause));
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (own.contains(frame.getClassName())) {
                frames.add(frame);
            }
        }
        if (cause instanceof StackOverflowError && !frames.isEmpty()) {
            frames = List.of(recursion(frames));
        }
        message.number(Math.min(frames.size(), MAX_FRAMES));
        for (StackTraceElement frame : frames.subList(0, Math.min(frames.size(), MAX_FRAMES))) {
            message.text(sourcePath(frame)).number(Math.max(0, frame.getLineNumber())).text(frame.getMethodName());
        }
        return message;
    }

    /** Returns the folders of the frame's package and its file, as in {@code list/Node.java}. */
    private static String sourcePath(StackTraceElement frame) {
        String className = frame.getClassName();
        String packagePrefix = className.substring(0, className.lastIndexOf('.') + 1);
        return packagePrefix.replace('.', '/') + frame.getFileName();
    }

    static String messageOf(Throwable thrown) {
        try {
            String text = thrown.getMessage();
            return text == null ? "" : text.substring(0, Math.min(text.length(), 2000));
        } catch (RuntimeException | StackOverflowError overridden) {
            return "";
        }
    }

    /** Where the stack ran out is chance, so this picks the same one of the repeating frames every time. */
    private static StackTraceElement recursion(List<StackTraceElement> frames) {
        Map<String, StackTraceElement> repeating = new TreeMap<>();
        for (StackTraceElement frame : frames.subList(frames.size() / 2, frames.size())) {
            repeating.put(sourcePath(frame) + ":" + frame.getLineNumber(), frame);
        }
        return repeating.values().iterator().next();
    }

    /** May run the submission's code, such as a {@code toString}, and throw what that throws. */
    static Message returned(Object value, boolean isVoid) {
        Message message = new Message(Tag.Record.RETURNED);
        return isVoid ? message.tag(Tag.Value.VOID) : Values.write(message, value);
    }
}
