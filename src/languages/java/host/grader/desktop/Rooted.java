package grader.desktop;

import java.awt.Component;
import java.awt.Container;
import javax.swing.JLayeredPane;
import javax.swing.JMenuBar;
import javax.swing.RootPaneContainer;

/** What Swing's top-level containers pass on to their root pane. */
public interface Rooted extends RootPaneContainer {
    @Override
    default Container getContentPane() {
        return getRootPane().getContentPane();
    }

    @Override
    default void setContentPane(Container pane) {
        getRootPane().setContentPane(pane);
    }

    @Override
    default JLayeredPane getLayeredPane() {
        return getRootPane().getLayeredPane();
    }

    @Override
    default void setLayeredPane(JLayeredPane pane) {
        getRootPane().setLayeredPane(pane);
    }

    @Override
    default Component getGlassPane() {
        return getRootPane().getGlassPane();
    }

    @Override
    default void setGlassPane(Component pane) {
        getRootPane().setGlassPane(pane);
    }

    /** Like the title bar, a menu bar is no part of the drawing. */
    default void setJMenuBar(JMenuBar bar) {
        getRootPane().putClientProperty(JMenuBar.class, bar);
    }

    default JMenuBar getJMenuBar() {
        return (JMenuBar) getRootPane().getClientProperty(JMenuBar.class);
    }
}
