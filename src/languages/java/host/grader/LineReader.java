package grader;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/**
 * Stands in for {@code java.lang.IO.readln} in a shared JVM. The real method keeps its first reader
 * for ever, so every case would read the input of the first.
 */
public final class LineReader {
    private static BufferedReader reader;

    private LineReader() {}

    static synchronized void reset() {
        reader = null;
    }

    public static synchronized String readln() {
        if (reader == null) {
            reader = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        }
        try {
            return reader.readLine();
        } catch (IOException e) {
            throw new IOError(e);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }
}
