package grader.desktop;

import java.awt.Dimension;

public final class Toolkit {
    private static final Toolkit ONLY = new Toolkit();

    private Toolkit() {}

    public static Toolkit getDefaultToolkit() {
        return ONLY;
    }

    public Dimension getScreenSize() {
        return new Dimension(1280, 800);
    }

    public int getScreenResolution() {
        return 96;
    }

    public void setDynamicLayout(boolean dynamic) {}

    public void sync() {}

    public void beep() {}
}
