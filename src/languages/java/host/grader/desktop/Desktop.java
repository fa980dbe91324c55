package grader.desktop;

import java.awt.Component;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;

/** What the user of a desktop does: opens a program's window, resizes it and looks at it. */
public final class Desktop {
    private Desktop() {}

    /** The largest window that is showing, or null. */
    public static Window shownWindow() {
        return Window.ALL.stream().filter(Window::isVisible).max(Comparator.comparingInt(Desktop::area)).orElse(null);
    }

    private static int area(Window window) {
        return window.getWidth() * window.getHeight();
    }

    public static boolean hasWindow() {
        return !Window.ALL.isEmpty();
    }

    /** Whether the window that is showing holds only an image, as that of StdDraw does. */
    public static boolean showsSketch() {
        return shownWindow() instanceof JFrame frame
                && frame.getContentPane() instanceof JLabel label
                && label.getIcon() != null
                && label.getComponentCount() == 0;
    }

    /** Whether a thread or timer that the program started could still show a window or draw. */
    public static boolean hasOwnThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("(Thread|Timer|pool|SwingWorker)-.*|TimerQueue"));
    }

    /** Shows a window, an applet or a component that no {@code main} shows. */
    public static void open(Constructor<?> constructor) throws InvocationTargetException {
        onEventThread(() -> {
            constructor.setAccessible(true);
            Component content = (Component) constructor.newInstance();
            if (content instanceof Window window) {
                window.setVisible(true);
                return null;
            }
            Dimension size = content.getWidth() > 0 ? content.getSize() : content.getPreferredSize();
            Window window = content instanceof JComponent ? new JFrame() : new Frame();
            window.add(content);
            window.setSize(size);
            window.setVisible(true);
            if (content instanceof Applet applet) {
                applet.init();
                window.fit(applet.getSize());
                applet.start();
            }
            return null;
        });
    }

    /** The window's picture, after resizing it unless {@code size} is null. */
    public static BufferedImage photograph(Window window, Dimension size) throws InvocationTargetException {
        onEventThread(() -> {
            if (size == null) {
                window.show();
            } else {
                window.fit(size);
            }
            return null;
        });
        settle();
        return onEventThread(() -> {
            window.fit(window.getSize());
            return window.photograph();
        });
    }

    /** Lets the events that are waiting, and those that they post, be handled. */
    public static void settle() throws InvocationTargetException {
        for (int round = 0; round < 8; round++) {
            onEventThread(() -> null);
        }
    }

    public static int[] pixels(BufferedImage image) {
        return ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
    }

    private static <T> T onEventThread(Callable<T> job) throws InvocationTargetException {
        FutureTask<T> task = new FutureTask<>(job);
        EventQueue.invokeLater(task);
        try {
            return task.get();
        } catch (ExecutionException | InterruptedException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw cause instanceof InvocationTargetException wrapped ? wrapped : new InvocationTargetException(cause);
        }
    }

    /** Draws once, so that the classes which drawing needs go into the archive that later JVMs start from. */
    public static void main(String[] args) throws ReflectiveOperationException {
        open(JPanel.class.getConstructor());
        java.awt.Graphics2D graphics = photograph(shownWindow(), new Dimension(90, 60)).createGraphics();
        graphics.fillOval(1, 1, 20, 20);
        graphics.fillPolygon(new int[] {0, 9, 0}, new int[] {0, 5, 9}, 3);
        System.exit(0);
    }
}
