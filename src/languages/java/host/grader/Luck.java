package grader;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * Stands in for every source of random numbers that a program does not seed itself. They all draw on
 * one stream, so a program gets the same numbers whether it makes one Random or a new one each time.
 */
public final class Luck {
    private static final Stream STREAM = new Stream();

    private Luck() {}

    /** Starts the stream as {@code new Random(seed)} would. */
    static void reset(long seed) {
        STREAM.setSeed(seed);
    }

    /** Stands in for {@code new Random()}. */
    public static Random newRandom() {
        return new Unseeded();
    }

    /** Stands in for {@code new SecureRandom()}. */
    public static SecureRandom newSecureRandom() {
        return new UnseededSecure();
    }

    /** Stands in for {@code new SplittableRandom()}. */
    public static SplittableRandom newSplittableRandom() {
        return new SplittableRandom(STREAM.nextLong());
    }

    /** Stands in for {@link Math#random}. */
    public static double random() {
        return STREAM.nextDouble();
    }

    /** These three stand in for the methods of Collections. */
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, STREAM);
    }

    public static void shuffle(List<?> list, Random random) {
        Collections.shuffle(list, random);
    }

    public static void shuffle(List<?> list, RandomGenerator random) {
        for (int size = list.size(); size > 1; size--) {
            Collections.swap(list, size - 1, random.nextInt(size));
        }
    }

    /** Stands in for {@link UUID#randomUUID}, with the bits that say which kind of UUID it is. */
    public static UUID randomUUID() {
        return new UUID(STREAM.nextLong() & ~0xf000L | 0x4000L, STREAM.nextLong() >>> 2 | Long.MIN_VALUE);
    }

    @SuppressWarnings("serial")
    private static final class Stream extends Random {
        int nextBits(int bits) {
            return next(bits);
        }
    }

    /** This draws on the stream until the program gives it a seed. */
    @SuppressWarnings("serial")
    public static class Unseeded extends Random {
        // Random's constructor sets a seed before this is set to false.
        private boolean hasSeed = false;

        Unseeded() {}

        /** Stands in for the method of ThreadLocalRandom, whose place this class takes. */
        public static Unseeded current() {
            return new Unseeded();
        }

        @Override
        public synchronized void setSeed(long seed) {
            super.setSeed(seed);
            hasSeed = true;
        }

        @Override
        protected int next(int bits) {
            return hasSeed ? super.next(bits) : STREAM.nextBits(bits);
        }
    }

    @SuppressWarnings("serial")
    private static final class UnseededSecure extends SecureRandom {
        @Override
        public void nextBytes(byte[] bytes) {
            STREAM.nextBytes(bytes);
        }
    }
}
