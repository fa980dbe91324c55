package grader.desktop;

import java.awt.Component;
import java.awt.LayoutManager;
import javax.swing.JRootPane;
import javax.swing.WindowConstants;

@SuppressWarnings({"serial", "this-escape"})
public class JFrame extends Frame implements Rooted, WindowConstants {
    protected final JRootPane rootPane = new JRootPane();

    public JFrame() {
        this("");
    }

    public JFrame(String title) {
        super(title);
        setBackground(UNPAINTED);
        rootPane.setOpaque(true);
        add(rootPane);
    }

    public static void setDefaultLookAndFeelDecorated(boolean decorated) {}

    public void setDefaultCloseOperation(int operation) {}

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
