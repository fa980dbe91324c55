package grader;

import grader.desktop.Desktop;
import java.lang.reflect.InvocationTargetException;

/**
 * Ends a program that has a window but is judged on its output. On a desktop it would stay until
 * its user closed the window. Here that happens once {@code main} and its own threads have ended.
 */
final class WindowCloser extends Thread {
    private final Thread main;

    WindowCloser(Thread main) {
        super("window closer");
        this.main = main;
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            for (Thread running = main; running != null; running = runningThreadOfProgram()) {
                running.join();
                // The events that are waiting may still print, or start another thread.
                Desktop.settle();
            }
        } catch (InterruptedException | InvocationTargetException e) {
            SingleCase.end(Message.fault(e));
        }
        System.exit(0);
    }

    /** Returns a thread that would keep the JVM alive even without a window, or else null. */
    private static Thread runningThreadOfProgram() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            String name = thread.getName();
            boolean belongsToJvm = name.startsWith("AWT-") || name.equals("DestroyJavaVM");
            if (!thread.isDaemon() && !belongsToJvm) {
                return thread;
            }
        }
        return null;
    }
}
