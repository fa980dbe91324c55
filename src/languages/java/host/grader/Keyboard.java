package grader;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/**
 * Standard input as a terminal gives it: a line at a time, and only when the program asks. A
 * program may then have several Scanners, as it may at a keyboard, without one swallowing it all.
 */
final class Keyboard extends InputStream {
    /** A program that polls this often is waiting for someone to type. */
    private static final int POLLS_BEFORE_TYPING = 200;

    private final InputStream source;
    private final Channel typing;
    private byte[] line = new byte[256];
    private int next;
    private int end;
    private int polls;
    private boolean closed;

    /** {@code typing}, unless null, is told each time a line is typed. */
    Keyboard(InputStream source, Channel typing) {
        this.source = source;
        this.typing = typing;
    }

    @Override
    public synchronized int read() throws IOException {
        return hasTyped() ? line[next++] & 0xff : -1;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (length == 0) {
            return 0;
        }
        if (!hasTyped()) {
            return -1;
        }
        int count = Math.min(length, end - next);
        System.arraycopy(line, next, into, offset, count);
        next += count;
        return count;
    }

    @Override
    public synchronized int available() throws IOException {
        if (closed || next == end && ++polls >= POLLS_BEFORE_TYPING) {
            hasTyped();
        }
        return end - next;
    }

    @Override
    public synchronized void close() {
        closed = true;
    }

    /** Types the next line if the last is used up. False at the end of the input. */
    private boolean hasTyped() throws IOException {
        if (closed) {
            throw new IOException("Stream closed");
        }
        polls = 0;
        if (next < end) {
            return true;
        }
        next = 0;
        end = 0;
        for (int b = source.read(); b >= 0; b = b == '\n' ? -1 : source.read()) {
            if (end == line.length) {
                line = java.util.Arrays.copyOf(line, 2 * end);
            }
            line[end++] = (byte) b;
        }
        if (end > 0 && typing != null) {
            typing.send(new Message(Tag.Record.TYPED));
        }
        return end > 0;
    }
}
