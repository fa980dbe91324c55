package grader;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * The process's real stdout. It carries the program's output as it is, with the host's records in
 * between, each after a marker that is random per process. Sharing one stream keeps both in order.
 */
final class Channel extends OutputStream {
    static final int MARKER_LENGTH = 16;

    private final byte[] marker;
    private final OutputStream out;

    /** A buffered channel is faster, but loses its tail if the JVM halts before a flush. */
    Channel(byte[] marker, boolean buffered) {
        this.marker = marker;
        OutputStream stdout = new FileOutputStream(FileDescriptor.out);
        this.out = buffered ? new BufferedOutputStream(stdout, 1 << 15) : stdout;
    }

    synchronized void send(Message message) {
        try {
            out.write(message.framed(marker));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void write(int b) throws IOException {
        out.write(b);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
    }

    @Override
    public synchronized void flush() throws IOException {
        out.flush();
    }
}
