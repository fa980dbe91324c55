package grader;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One record for the grader. Its kind is one of {@link Tag.Record}, and {@code records.rs} reads it. */
final class Message {
    private final char kind;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    Message(char kind) {
        this.kind = kind;
    }

    /** Something went wrong in the host itself, which must not count against the student. */
    static Message fault(Throwable cause) {
        return new Message(Tag.Record.FAULT).text(cause.toString());
    }

    Message tag(char tag) {
        body.write(tag);
        return this;
    }

    Message number(long number) {
        for (int shift = 56; shift >= 0; shift -= 8) {
            body.write((int) (number >> shift));
        }
        return this;
    }

    Message bytes(byte[] bytes) {
        number(bytes.length);
        body.writeBytes(bytes);
        return this;
    }

    Message text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    Message texts(List<String> texts) {
        number(texts.size());
        for (String text : texts) {
            text(text);
        }
        return this;
    }

    int size() {
        return body.size();
    }

    byte[] framed(byte[] marker) {
        ByteBuffer frame = ByteBuffer.allocate(marker.length + 1 + Long.BYTES + body.size());
        return frame.put(marker).put((byte) kind).putLong(body.size()).put(body.toByteArray()).array();
    }
}
