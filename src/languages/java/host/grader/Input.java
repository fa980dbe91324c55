package grader;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads what the grader sends. Its writer is in {@code commands.rs}. */
final class Input {
    private final DataInputStream in;

    Input(InputStream in) {
        this.in = new DataInputStream(new BufferedInputStream(in));
    }

    byte[] marker() throws IOException {
        return in.readNBytes(Channel.MARKER_LENGTH);
    }

    /** The next tag, or -1 when the grader has no more to say. */
    int tag() throws IOException {
        return in.read();
    }

    long number() throws IOException {
        return in.readLong();
    }

    int count() throws IOException {
        return Math.toIntExact(number());
    }

    boolean flag() throws IOException {
        return number() != 0;
    }

    byte[] bytes() throws IOException {
        byte[] bytes = new byte[count()];
        in.readFully(bytes);
        return bytes;
    }

    String text() throws IOException {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    List<String> texts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }
}
