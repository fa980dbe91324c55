package grader.desktop;

import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.LayoutManager;
import javax.swing.JRootPane;

@SuppressWarnings({"serial", "this-escape"})
public class JApplet extends Applet implements Rooted {
    protected final JRootPane rootPane = new JRootPane();

    public JApplet() {
        super.setLayout(new BorderLayout());
        setBackground(java.awt.Color.WHITE);
        rootPane.setOpaque(true);
        add(rootPane);
    }

    @Override
    protected void addImpl(Component child, Object constraints, int index) {
        if (child == rootPane) {
            super.addImpl(child, constraints, index);
        } else {
            getContentPane().add(child, constraints, index);
        }
    }

    @Override
    public void setLayout(LayoutManager layout) {
        getContentPane().setLayout(layout);
    }

    @Override
    public JRootPane getRootPane() {
        return rootPane;
    }
}
