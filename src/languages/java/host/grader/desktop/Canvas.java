package grader.desktop;

import java.awt.Component;
import java.awt.Graphics;

@SuppressWarnings("serial")
public class Canvas extends Component implements Heavyweight {
    public Canvas() {}

    @Override
    public boolean isLightweight() {
        return false;
    }

    @Override
    public void paint(Graphics graphics) {
        graphics.clearRect(0, 0, getWidth(), getHeight());
    }
}
