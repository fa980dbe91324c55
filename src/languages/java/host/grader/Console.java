package grader;

import java.io.BufferedReader;
import java.io.Flushable;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Stands in for {@link java.io.Console}, which exists only where there is a real terminal. */
public final class Console implements Flushable {
    private static InputStream stdin;
    private static PrintStream stdout;
    private static Console current;

    private final BufferedReader in = new BufferedReader(new InputStreamReader(stdin, charset()));
    private final PrintWriter out = new PrintWriter(stdout, true, charset());

    private Console() {}

    static synchronized void attach(InputStream in, PrintStream out) {
        stdin = in;
        stdout = out;
        current = null;
    }

    /** Stands in for {@link System#console}. */
    public static synchronized Console console() {
        if (current == null) {
            current = new Console();
        }
        return current;
    }

    public String readLine() {
        flush();
        try {
            return in.readLine();
        } catch (IOException e) {
            throw new IOError(e);
        }
    }

    public String readLine(String format, Object... args) {
        return format(format, args).readLine();
    }

    public String readLine(Locale locale, String format, Object... args) {
        return format(locale, format, args).readLine();
    }

    public char[] readPassword() {
        String line = readLine();
        return line == null ? null : line.toCharArray();
    }

    public char[] readPassword(String format, Object... args) {
        return format(format, args).readPassword();
    }

    public char[] readPassword(Locale locale, String format, Object... args) {
        return format(locale, format, args).readPassword();
    }

    public Console format(String format, Object... args) {
        out.format(format, args).flush();
        return this;
    }

    public Console format(Locale locale, String format, Object... args) {
        out.format(locale, format, args).flush();
        return this;
    }

    public Console printf(String format, Object... args) {
        return format(format, args);
    }

    public Console printf(Locale locale, String format, Object... args) {
        return format(locale, format, args);
    }

    public boolean isTerminal() {
        return true;
    }

    public Reader reader() {
        return in;
    }

    public PrintWriter writer() {
        return out;
    }

    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public void flush() {
        out.flush();
    }
}
