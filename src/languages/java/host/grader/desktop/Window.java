package grader.desktop;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics;
import java.awt.Image;
import java.awt.event.WindowFocusListener;
import java.awt.event.WindowListener;
import java.awt.event.WindowStateListener;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;

/** A window with no title bar or border, whose screen is an image. */
@SuppressWarnings({"serial", "this-escape", "deprecation"})
public class Window extends Container implements Heavyweight {
    /** What Swing shows where nothing is painted. AWT shows white. */
    static final Color UNPAINTED = new Color(238, 238, 238);
    /** In the order in which they were made. */
    static final List<Window> ALL = new CopyOnWriteArrayList<>();

    private static final Dimension USUAL = new Dimension(500, 400);
    private static final int LEAST_SIDE = 32;
    private static final int GREATEST_SIDE = 3000;

    private volatile BufferedImage screen;

    Window() {
        super.hide();
        super.setLayout(new BorderLayout());
        setBackground(Color.WHITE);
        setForeground(Color.BLACK);
        setFont(new Font(Font.DIALOG, Font.PLAIN, 12));
        setLocale(Locale.getDefault());
        ALL.add(this);
    }

    /** Stands in for the method of that name in SwingUtilities. */
    public static Window getWindowAncestor(Component component) {
        Container parent = component.getParent();
        return parent == null || parent instanceof Window ? (Window) parent : getWindowAncestor(parent);
    }

    @Override
    public void show() {
        Dimension least = isMinimumSizeSet() ? getMinimumSize() : new Dimension();
        int width = Math.max(getWidth(), least.width);
        int height = Math.max(getHeight(), least.height);
        boolean unsized = width < LEAST_SIDE || height < LEAST_SIDE;
        fit(unsized ? USUAL : new Dimension(Math.min(width, GREATEST_SIDE), Math.min(height, GREATEST_SIDE)));
        super.show();
    }

    public void pack() {
        fit(getPreferredSize());
    }

    /** Changes the size as a user would, and lays the contents out again. */
    final void fit(Dimension size) {
        if (!isDisplayable()) {
            addNotify();
        }
        super.reshape(getX(), getY(), size.width, size.height);
        invalidate();
        validate();
    }

    /** Repaints all of the window, and returns what it shows. */
    final BufferedImage photograph() {
        BufferedImage drawnOutsidePaint = screen;
        screen = null;
        Heavyweight.expose(this, surface().createGraphics().create(0, 0, getWidth(), getHeight()));
        BufferedImage painted = screen;
        screen = null;
        return drawnOutsidePaint != null && isBlank(painted) ? drawnOutsidePaint : painted;
    }

    private static boolean isBlank(BufferedImage image) {
        int[] pixels = Desktop.pixels(image);
        return java.util.Arrays.stream(pixels).allMatch(pixel -> pixel == pixels[0]);
    }

    private BufferedImage surface() {
        BufferedImage image = screen;
        if (image == null) {
            image = createImage(Math.min(getWidth(), GREATEST_SIDE), Math.min(getHeight(), GREATEST_SIDE));
            screen = image;
        }
        return image;
    }

    @Override
    public Graphics getGraphics() {
        return isDisplayable() ? surface().createGraphics() : null;
    }

    @Override
    public BufferedImage createImage(int width, int height) {
        BufferedImage image = new BufferedImage(Math.max(width, 1), Math.max(height, 1), BufferedImage.TYPE_INT_RGB);
        java.util.Arrays.fill(Desktop.pixels(image), getBackground().getRGB());
        return image;
    }

    @Override
    public boolean isLightweight() {
        return false;
    }

    /** What a submission's calls of {@code getToolkit} are renamed to. */
    public Toolkit standInToolkit() {
        return Toolkit.getDefaultToolkit();
    }

    public void dispose() {
        Animation.beforeClosing();
        setVisible(false);
    }

    public void setLocationRelativeTo(Component other) {}

    public void setLocationByPlatform(boolean byPlatform) {}

    public void setAlwaysOnTop(boolean onTop) {}

    public void setIconImages(List<? extends Image> images) {}

    public void toFront() {}

    public void addWindowListener(WindowListener listener) {}

    public void removeWindowListener(WindowListener listener) {}

    public void addWindowFocusListener(WindowFocusListener listener) {}

    public void addWindowStateListener(WindowStateListener listener) {}

    protected void processWindowEvent(java.awt.event.WindowEvent event) {}
}
