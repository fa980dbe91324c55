package grader.desktop;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Plays the animation of a sketch, which is a window that shows an image while {@code main} draws
 * on it. The pauses take no time, so their length never decides a mark. If a picture is wanted and
 * {@code main} goes on for ever, it is held at a fixed pause, which is the same on every machine.
 *
 * <p>A program's calls of {@code Thread.sleep} and {@code System.exit} come here. Unless it shows a
 * sketch, they do what they always do.
 */
public final class Animation {
    private static final int MAX_PAUSES = 400;

    private static volatile Thread main;
    private static volatile boolean isWatched;
    private static volatile boolean isHeld;
    /** Only the thread that runs {@code main} uses this count. */
    private static int pauses;

    private Animation() {}

    /** Names the thread that runs {@code main}, and says whether a picture will be taken. */
    public static void prepare(Thread mainThread, boolean isPictureWanted) {
        main = mainThread;
        isWatched = isPictureWanted;
    }

    static boolean isWatched() {
        return isWatched;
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
        if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        pauses++;
        if (isWatched && pauses == MAX_PAUSES) {
            hold();
        }
    }

    public static void exit(int status) {
        beforeClosing();
        System.exit(status);
    }

    /** A sketch that paused before it closes has been seen, so it is kept open for its picture. */
    static void beforeClosing() {
        if (isWatched && isMainOfSketch() && pauses > 0) {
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
