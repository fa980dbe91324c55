// Name: Model Answer
// Andrew ID: model
// Section: T

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;
import javax.swing.JFrame;

/** Draws the flag of the Maldives: a white crescent on a green panel, framed in red. */
public class Hw3Q6c extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // The size is read on every repaint, so the flag follows the window.
        int width = getWidth();
        int height = getHeight();

        page.setColor(Color.red);
        page.fillRect(0, 0, width, height);
        page.setColor(Color.green);
        page.fillRect(width / 6, height / 4, 2 * width / 3, height / 2);

        // A crescent is a white oval with a green one laid over it, a little to the right.
        int moonWidth = 2 * width / 9;
        int moonHeight = height / 3;
        int moonLeft = width / 2 - moonWidth / 3;
        int moonTop = (height - moonHeight) / 2;
        page.setColor(Color.white);
        page.fillOval(moonLeft, moonTop, moonWidth, moonHeight);
        page.setColor(Color.green);
        page.fillOval(moonLeft + moonWidth / 4, moonTop, moonWidth, moonHeight);
    }

    public static void main(String[] args) {
        JFrame window = new JFrame("Maldives");
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.add(new Hw3Q6c());
        window.setSize(600, 400);
        window.setVisible(true);
    }
}
