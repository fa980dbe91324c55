package grader.desktop;

import java.awt.Dimension;
import java.awt.Image;
import java.awt.event.InputEvent;
import java.net.URL;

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

    @SuppressWarnings("deprecation")
    public int getMenuShortcutKeyMask() {
        return InputEvent.CTRL_MASK;
    }

    public int getMenuShortcutKeyMaskEx() {
        return InputEvent.CTRL_DOWN_MASK;
    }

    public Image getImage(String file) {
        return java.awt.Toolkit.getDefaultToolkit().getImage(file);
    }

    public Image getImage(URL address) {
        return java.awt.Toolkit.getDefaultToolkit().getImage(address);
    }

    public Image createImage(String file) {
        return java.awt.Toolkit.getDefaultToolkit().createImage(file);
    }

    public Image createImage(URL address) {
        return java.awt.Toolkit.getDefaultToolkit().createImage(address);
    }

    public void setDynamicLayout(boolean dynamic) {}

    public void sync() {}

    public void beep() {}
}
