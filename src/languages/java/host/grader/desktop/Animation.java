package grader.desktop;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Plays the animation of a sketch, which is a window that shows an image while {@code main} draws
 * on it. The pauses take no time, and {@code main} is held at a fixed one if it has not ended by
 * then. The picture thus depends on neither the length of the pauses nor the machine's speed.
 *
 * <p>A program's calls of {@code Thread.sleep} and {@code System.exit} come here. Unless a picture
 * of a sketch is wanted, they do what they always do.
 */
public final class Animation {
    private static final int MAX_PAUSES = 400;

    /** The thread that runs {@code main}, or null if no picture is wanted. */
    private static volatile Thread main;
    private static volatile boolean isHeld;
    /** Only the thread that runs {@code main} uses this count. */
    private static int pauses;

    private Animation() {}

    /** Says that a picture is wanted of what {@code thread} draws. */
    public static void watch(Thread thread) {
        main = thread;
    }

    static boolean isWatched() {
        return main != null;
    }

    /** Returns whether {@code main} has been stopped for good, so that the picture is ready. */
    public static boolean isHeld() {
        return isHeld;
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            sleep(duration.toMillis(), duration.toNanosPart() % 1_000_000);
        }
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        // A main that has started threads may be waiting for them to draw.
        if (millis < 0 || !isMainOfSketch() || Desktop.hasOwnThreads()) {
            Thread.sleep(millis, nanos);
            return;
        }
        pauses++;
        if (pauses == MAX_PAUSES) {
            hold();
        }
    }

    public static void exit(int status) {
        beforeClosing();
        System.exit(status);
    }

    /** A sketch that paused before it closes has been seen, so it is kept open for its picture. */
    static void beforeClosing() {
        if (isMainOfSketch() && pauses > 0) {
            hold();
        }
    }

    private static boolean isMainOfSketch() {
        return Thread.currentThread() == main && Desktop.showsSketch();
    }

    private static void hold() {
        isHeld = true;
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }
}
