// Name: Model Answer
// Andrew ID: model
// Section: T

import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JComponent;
import javax.swing.JFrame;

/** Draws the flag of St Vincent and the Grenadines: three bands, with diamonds in a V. */
public class Hw3Q6e extends JComponent {
    @Override
    protected void paintComponent(Graphics page) {
        // The size is read on every repaint, so the flag follows the window.
        int width = getWidth();
        int height = getHeight();

        page.setColor(Color.blue);
        page.fillRect(0, 0, width, height);
        page.setColor(Color.yellow);
        page.fillRect(width / 4, 0, width, height);
        page.setColor(Color.green);
        page.fillRect(3 * width / 4, 0, width, height);

        // Two diamonds side by side, and a third below the gap between them.
        int spread = width / 14;
        fillDiamond(page, width / 2 - spread, 9 * height / 20);
        fillDiamond(page, width / 2 + spread, 9 * height / 20);
        fillDiamond(page, width / 2, 13 * height / 20);
    }

    /** Fills one diamond around the given centre, in the current colour. */
    private void fillDiamond(Graphics page, int centreX, int centreY) {
        int halfWidth = getWidth() / 18;
        int halfHeight = getHeight() / 7;
        int[] cornersX = {centreX, centreX + halfWidth, centreX, centreX - halfWidth};
        int[] cornersY = {centreY - halfHeight, centreY, centreY + halfHeight, centreY};
        page.fillPolygon(cornersX, cornersY, 4);
    }

    public static void main(String[] args) {
        JFrame window = new JFrame("St Vincent and the Grenadines");
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.add(new Hw3Q6e());
        window.setSize(600, 400);
        window.setVisible(true);
    }
}
