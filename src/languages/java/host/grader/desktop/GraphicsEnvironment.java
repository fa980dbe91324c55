package grader.desktop;

import java.awt.Font;
import java.awt.Point;
import java.awt.Rectangle;

public final class GraphicsEnvironment {
    private GraphicsEnvironment() {}

    public static GraphicsEnvironment getLocalGraphicsEnvironment() {
        return new GraphicsEnvironment();
    }

    /** A program that can do without its window should do so, unless the window is judged. */
    public static boolean isHeadless() {
        return !Animation.isWatched();
    }

    public String[] getAvailableFontFamilyNames() {
        return real().getAvailableFontFamilyNames();
    }

    public boolean registerFont(Font font) {
        return real().registerFont(font);
    }

    private static java.awt.GraphicsEnvironment real() {
        return java.awt.GraphicsEnvironment.getLocalGraphicsEnvironment();
    }

    public Rectangle getMaximumWindowBounds() {
        return new Rectangle(Toolkit.getDefaultToolkit().getScreenSize());
    }

    public Point getCenterPoint() {
        Rectangle screen = getMaximumWindowBounds();
        return new Point(screen.width / 2, screen.height / 2);
    }
}
