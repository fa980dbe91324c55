package grader;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Gives a case its own System.in, System.out and System.err, buffered as the JVM's own are, and its seed. */
final class Streams {
    private static final int STDERR_KEPT = 4096;

    private final boolean keyboard;
    private final boolean recordTyping;
    private final long seed;

    Streams(Input input) throws IOException {
        keyboard = input.flag();
        recordTyping = input.flag();
        seed = input.number();
    }

    void install(InputStream stdin, Channel channel) {
        InputStream in = keyboard ? new Keyboard(stdin, recordTyping ? channel : null) : new BufferedInputStream(stdin);
        System.setIn(in);
        System.setOut(printing(new Stdout(channel)));
        System.setErr(printing(new Stderr(channel)));
        Console.attach(in, System.out);
        LineReader.reset();
        Luck.reset(seed);
    }

    private static PrintStream printing(OutputStream out) {
        return new PrintStream(new BufferedOutputStream(out, 128), true, StandardCharsets.UTF_8);
    }

    /** Passes output on, but neither a flush nor a close: the channel outlives the case. */
    private static final class Stdout extends OutputStream {
        private final Channel channel;

        Stdout(Channel channel) {
            this.channel = channel;
        }

        @Override
        public void write(int b) throws IOException {
            channel.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            channel.write(bytes, offset, length);
        }
    }

    /** Keeps the start, for feedback. The rest costs nothing. */
    private static final class Stderr extends OutputStream {
        private final Channel channel;
        private int room = STDERR_KEPT;

        Stderr(Channel channel) {
            this.channel = channel;
        }

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            int kept = Math.min(length, room);
            if (kept > 0) {
                room -= kept;
                channel.send(new Message(Tag.Record.STDERR).bytes(Arrays.copyOfRange(bytes, offset, offset + kept)));
            }
        }
    }
}
