// Name: Model Answer
// Andrew ID: model
// Section: T

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;
import javax.swing.JFrame;

/** Draws the flag of Mauritius: four equal bands of red, blue, yellow and green. */
public class Hw3Q6a extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // The size is read on every repaint, so the flag follows the window.
        int width = getWidth();
        int height = getHeight();

        // Each band is painted down to the bottom edge, so rounding leaves no gaps.
        page.setColor(Color.red);
        page.fillRect(0, 0, width, height);
        page.setColor(Color.blue);
        page.fillRect(0, height / 4, width, height);
        page.setColor(Color.yellow);
        page.fillRect(0, height / 2, width, height);
        page.setColor(Color.green);
        page.fillRect(0, 3 * height / 4, width, height);
    }

    public static void main(String[] args) {
        JFrame window = new JFrame("Mauritius");
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.add(new Hw3Q6a());
        window.setSize(600, 400);
        window.setVisible(true);
    }
}
