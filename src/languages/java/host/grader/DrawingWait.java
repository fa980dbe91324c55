package grader;

import grader.desktop.Animation;
import grader.desktop.Desktop;
import grader.desktop.Window;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits until a program has drawn its picture. That need not be when {@code main} ends, since it
 * may go on for ever to animate its window or to keep it open.
 */
final class DrawingWait {
    private static final long POLL_NANOS = 10_000_000;
    /** How many polls a program gets to finish its window, asleep and while it computes. */
    private static final int POLLS_ASLEEP = 150;
    private static final int POLLS_BUSY = 500;
    /** How many polls lie between two looks at a sketch that may still be changing. */
    private static final int POLLS_BETWEEN_LOOKS = 50;
    /** The share of the CPU limit that a sketch may use. The rest is for taking its pictures. */
    private static final double SKETCH_SHARE = 0.6;

    private final Thread main;
    private final long cpuLimitNanos;

    DrawingWait(Thread main, long cpuLimitNanos) {
        this.main = main;
        this.cpuLimitNanos = cpuLimitNanos;
    }

    void untilDrawn() throws InvocationTargetException {
        waitForMain();
        Desktop.settle();
        for (int polls = 0; polls < POLLS_BUSY; polls++) {
            if (Desktop.shownWindow() != null || !Desktop.hasOwnThreads()) {
                break;
            }
            LockSupport.parkNanos(POLL_NANOS);
            Desktop.settle();
        }
    }

    private void waitForMain() throws InvocationTargetException {
        int polls = 0;
        int pollsAsleep = 0;
        while (isMainGoing()) {
            if (Desktop.shownWindow() != null) {
                polls++;
                pollsAsleep += main.getState() == Thread.State.RUNNABLE ? 0 : 1;
            }
            boolean hasSleptEnough = pollsAsleep >= POLLS_ASLEEP;
            if (Desktop.showsSketch()) {
                if (hasSleptEnough || polls % POLLS_BETWEEN_LOOKS == 0 && hasUsedSketchShare()) {
                    ensureSketchIsStill();
                    return;
                }
            } else if (hasSleptEnough || polls >= POLLS_BUSY) {
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private boolean isMainGoing() {
        return main.isAlive() && !Animation.isHeld();
    }

    /** What replaces {@code getId} is newer than the oldest JDK that the host runs on. */
    @SuppressWarnings("deprecation")
    private boolean hasUsedSketchShare() {
        long usedNanos = ManagementFactory.getThreadMXBean().getThreadCpuTime(main.getId());
        return usedNanos > SKETCH_SHARE * cpuLimitNanos;
    }

    /** A picture of half a drawing would get a wrong mark, so none is taken. */
    private void ensureSketchIsStill() throws InvocationTargetException {
        Window window = Desktop.shownWindow();
        if (window == null) {
            return;
        }
        int[] before = Desktop.pixels(Desktop.photograph(window, null));
        LockSupport.parkNanos(POLLS_BETWEEN_LOOKS * POLL_NANOS);
        int[] after = Desktop.pixels(Desktop.photograph(window, null));
        if (isMainGoing() && !Arrays.equals(before, after)) {
            throw new InvocationTargetException(new UnfinishedDrawing());
        }
    }

    /** {@code windows.rs} knows this name, and leaves the drawing for a person to mark. */
    private static final class UnfinishedDrawing extends Exception {
        private static final long serialVersionUID = 1;

        UnfinishedDrawing() {
            super("it was still being drawn when the time for that ran out");
        }
    }
}
