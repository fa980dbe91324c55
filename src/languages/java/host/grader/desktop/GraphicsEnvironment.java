package grader.desktop;

import java.awt.Point;
import java.awt.Rectangle;

public final class GraphicsEnvironment {
    private GraphicsEnvironment() {}

    public static GraphicsEnvironment getLocalGraphicsEnvironment() {
        return new GraphicsEnvironment();
    }

    public static boolean isHeadless() {
        return false;
    }

    public Rectangle getMaximumWindowBounds() {
        return new Rectangle(Toolkit.getDefaultToolkit().getScreenSize());
    }

    public Point getCenterPoint() {
        Rectangle screen = getMaximumWindowBounds();
        return new Point(screen.width / 2, screen.height / 2);
    }
}
