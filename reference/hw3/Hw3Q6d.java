// Name: Model Answer
// Andrew ID: model
// Section: T

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;
import javax.swing.JFrame;

/** Draws the flag of the Czech Republic: white above red, with a blue triangle on the left. */
public class Hw3Q6d extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // The size is read on every repaint, so the flag follows the window.
        int width = getWidth();
        int height = getHeight();

        page.setColor(Color.white);
        page.fillRect(0, 0, width, height);
        page.setColor(Color.red);
        page.fillRect(0, height / 2, width, height);

        // The triangle runs from the two left corners to the centre.
        int[] cornersX = {0, width / 2, 0};
        int[] cornersY = {0, height / 2, height};
        page.setColor(Color.blue);
        page.fillPolygon(cornersX, cornersY, 3);
    }

    public static void main(String[] args) {
        JFrame window = new JFrame("Czech Republic");
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.add(new Hw3Q6d());
        window.setSize(600, 400);
        window.setVisible(true);
    }
}
