// Name: Model Answer
// Andrew ID: model
// Section: T

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;
import javax.swing.JFrame;

/** Draws the flag of Benin: a green band on the left, beside yellow above red. */
public class Hw3Q6b extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // The size is read on every repaint, so the flag follows the window.
        int width = getWidth();
        int height = getHeight();

        page.setColor(Color.yellow);
        page.fillRect(0, 0, width, height);
        page.setColor(Color.red);
        page.fillRect(0, height / 2, width, height);

        // The green band covers the left ends of the other two.
        page.setColor(Color.green);
        page.fillRect(0, 0, 2 * width / 5, height);
    }

    public static void main(String[] args) {
        JFrame window = new JFrame("Benin");
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.add(new Hw3Q6b());
        window.setSize(600, 400);
        window.setVisible(true);
    }
}
