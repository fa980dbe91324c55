// Sample Student, section A

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;

public class Sun extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // A yellow disc in a blue sky.
        page.setColor(Color.blue);
        page.fillRect(0, 0, getWidth(), getHeight());
        page.setColor(Color.yellow);
        page.fillOval(getWidth() / 3, getHeight() / 3, getWidth() / 3, getHeight() / 3);
    }
}
