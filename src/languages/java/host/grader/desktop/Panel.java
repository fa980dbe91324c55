package grader.desktop;

import java.awt.Container;
import java.awt.FlowLayout;
import java.awt.LayoutManager;

@SuppressWarnings({"serial", "this-escape"})
public class Panel extends Container implements Heavyweight {
    public Panel() {
        this(new FlowLayout());
    }

    public Panel(LayoutManager layout) {
        super.setLayout(layout);
    }

    @Override
    public boolean isLightweight() {
        return false;
    }
}
