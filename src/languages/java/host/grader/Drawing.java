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
import java.util.concurrent.TimeUnit;

/** Waits beside a program's {@code main} for its window, and takes its picture at each size. */
final class Drawing extends Task {
    /** The classes that may be the drawing if no window is made, likeliest first. */
    private final List<String> candidates;
    private final List<Dimension> sizes = new ArrayList<>();
    private final DrawingWait wait;

    Drawing(Input input) throws IOException {
        candidates = input.texts();
        for (int left = input.count(); left > 0; left--) {
            sizes.add(new Dimension(input.count(), input.count()));
        }
        long cpuLimitNanos = TimeUnit.MILLISECONDS.toNanos(input.number());
        wait = new DrawingWait(Thread.currentThread(), cpuLimitNanos);
    }

    @Override
    Message perform(ClassLoader loader, Channel channel) throws ReflectiveOperationException {
        wait.untilDrawn();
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
