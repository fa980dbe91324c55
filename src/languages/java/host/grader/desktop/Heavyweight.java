package grader.desktop;

import java.awt.Component;
import java.awt.Container;
import java.awt.Graphics;

/**
 * A component that has a window of its own on a real desktop. The system clears it and asks it to
 * paint, whatever its parent's {@code paint} does.
 */
interface Heavyweight {
    /** Does the system's part for {@code component} and everything in it. */
    static void expose(Component component, Graphics area) {
        if (component instanceof Heavyweight) {
            Graphics own = area.create();
            ((java.awt.Graphics2D) own).setBackground(component.getBackground());
            own.clearRect(0, 0, component.getWidth(), component.getHeight());
            own.setColor(component.getForeground());
            own.setFont(component.getFont());
            component.paint(own);
        }
        if (component instanceof Container container) {
            Component[] children = container.getComponents();
            for (int i = children.length - 1; i >= 0; i--) {
                Component child = children[i];
                if (child.isVisible()) {
                    expose(child, area.create(child.getX(), child.getY(), child.getWidth(), child.getHeight()));
                }
            }
        }
    }
}
