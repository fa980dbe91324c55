package grader.desktop;

import java.awt.Image;

@SuppressWarnings("serial")
public class Frame extends Window {
    private String title;
    private int state;

    public Frame() {
        this("");
    }

    public Frame(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }

    public void setTitle(String title) {
        this.title = title;
    }

    public int getExtendedState() {
        return state;
    }

    public void setExtendedState(int state) {
        this.state = state;
        if ((state & java.awt.Frame.MAXIMIZED_BOTH) != 0) {
            setSize(Toolkit.getDefaultToolkit().getScreenSize());
        }
    }

    public void setState(int state) {}

    public boolean isResizable() {
        return true;
    }

    public void setResizable(boolean resizable) {}

    public void setUndecorated(boolean undecorated) {}

    public void setIconImage(Image image) {}
}
