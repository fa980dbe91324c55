package grader.desktop;

@SuppressWarnings("serial")
public class Applet extends Panel {
    public Applet() {}

    public void init() {}

    public void start() {}

    public void stop() {}

    public void destroy() {}

    public void showStatus(String status) {}

    public String getParameter(String name) {
        return null;
    }

    public String getAppletInfo() {
        return null;
    }

    public boolean isActive() {
        return true;
    }
}
