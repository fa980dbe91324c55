package grader;

import grader.desktop.Desktop;
import grader.desktop.Window;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Waits beside a program's {@code main} for its window, and takes its picture at each size. */
final class Drawing extends Task {
    private static final long POLL_NANOS = 10_000_000;
    /** How many polls a program gets to finish its window while it sleeps, and while it computes. */
    private static final int POLLS_ASLEEP = 150;
    private static final int POLLS_BUSY = 500;

    /** The classes that may be the drawing if no window is made, likeliest first. */
    private final List<String> candidates;
    private final List<Dimension> sizes = new ArrayList<>();
    private final Thread main = Thread.currentThread();

    Drawing(Input input) throws IOException {
        candidates = input.texts();
        for (int left = input.count(); left > 0; left--) {
            sizes.add(new Dimension(input.count(), input.count()));
        }
    }

    @Override
    Message perform(ClassLoader loader, Channel channel) throws ReflectiveOperationException {
        // A main may go on for ever once its window is up, to animate it or to keep it open.
        int asleep = 0;
        for (int polls = 0; main.isAlive() && asleep < POLLS_ASLEEP && polls < POLLS_BUSY; LockSupport.parkNanos(POLL_NANOS)) {
            if (Desktop.shownWindow() != null) {
                polls++;
                asleep += main.getState() == Thread.State.RUNNABLE ? 0 : 1;
            }
        }
        Desktop.settle();
        for (int polls = 0; Desktop.shownWindow() == null && hasOwnThreads() && polls < POLLS_BUSY; polls++) {
            LockSupport.parkNanos(POLL_NANOS);
            Desktop.settle();
        }
        for (String name : candidates) {
            Class<?> type = Class.forName(name, false, loader);
            if (!Desktop.hasWindow() && Component.class.isAssignableFrom(type)) {
                try {
                    Desktop.open(type.getDeclaredConstructor());
                } catch (NoSuchMethodException e) {
                    return new Message(Tag.Record.NO_WINDOW).tag(Tag.NoWindow.NEEDS_ARGUMENTS).text(name);
                }
            }
        }
        Window window = Desktop.shownWindow();
        if (window == null) {
            char reason = Desktop.hasWindow() ? Tag.NoWindow.NEVER_SHOWN : Tag.NoWindow.NEVER_MADE;
            return new Message(Tag.Record.NO_WINDOW).tag(reason);
        }
        channel.send(picture(Desktop.photograph(window, null)));
        for (Dimension size : sizes) {
            channel.send(picture(Desktop.photograph(window, size)));
        }
        return Outcomes.exited(0);
    }

    /** Whether a thread or timer that the program started could still show a window. */
    private static boolean hasOwnThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("(Thread|Timer|pool|SwingWorker)-.*|TimerQueue"));
    }

    /** Runs of equal pixels, each as its length less one and then red, green and blue. */
    private static Message picture(BufferedImage image) {
        int[] pixels = Desktop.pixels(image);
        ByteBuffer runs = ByteBuffer.allocate(4 * pixels.length);
        int start = 0;
        for (int end = 1; end <= pixels.length; end++) {
            if (end == pixels.length || pixels[end] != pixels[start] || end - start == 256) {
                runs.putInt((end - start - 1) << 24 | pixels[start] & 0xffffff);
                start = end;
            }
        }
        return new Message(Tag.Record.PICTURE).number(image.getWidth()).number(image.getHeight()).bytes(Arrays.copyOf(runs.array(), runs.position()));
    }
}
