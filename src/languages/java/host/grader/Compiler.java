package grader;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A warm javac: sources in, classes or errors out. Nothing is written to disk and no annotation
 * processor runs, so one student's code can neither run here nor meet another's.
 */
public final class Compiler {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private Compiler() {}

    public static void main(String[] args) throws IOException {
        Input input = new Input(System.in);
        Channel channel = new Channel(input.marker(), false);
        StandardJavaFileManager files = JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        channel.send(new Message(Tag.Record.READY));
        while (input.tag() >= 0) {
            int release = input.count();
            List<String> flags = input.texts();
            List<File> jars = new ArrayList<>();
            for (String jar : input.texts()) {
                jars.add(new File(jar));
            }
            files.setLocation(StandardLocation.CLASS_PATH, jars);
            List<Source> sources = new ArrayList<>();
            for (int left = input.count(); left > 0; left--) {
                sources.add(new Source(input.text(), input.text()));
            }
            try {
                channel.send(compile(files, release, flags, sources));
            } catch (RuntimeException | Error crash) {
                channel.send(Message.fault(crash));
            }
        }
    }

    private static Message compile(JavaFileManager files, int release, List<String> flags, List<Source> sources) {
        List<String> options = new ArrayList<>(List.of("-proc:none", "-g", "-XDstringConcat=inline"));
        // Every error in a test file must be known, so that all that has one can be set aside.
        options.addAll(List.of("-Xmaxerrs", "5000"));
        options.addAll(flags.isEmpty() ? List.of("-nowarn", "-Xlint:none") : flags);
        // A warning about the options is no student's doing.
        options.add("-Xlint:-options,-path");
        if (release != Runtime.version().feature()) {
            options.addAll(List.of("--release", Integer.toString(release)));
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        Classes classes = new Classes(files);
        StringWriter log = new StringWriter();
        if (JAVAC.getTask(log, classes, diagnostics, options, null, sources).call()) {
            Message built = new Message(Tag.Record.BUILT).number(classes.made.size());
            for (Map.Entry<String, ByteArrayOutputStream> made : classes.made.entrySet()) {
                built.text(made.getKey().replace('.', '/') + ".class").bytes(made.getValue().toByteArray());
            }
            return built;
        }
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(diagnostic);
            }
        }
        // With -Werror the one error says only that there were warnings, so those take its place.
        if (errors.size() == 1 && "compiler.err.warnings.and.werror".equals(errors.get(0).getCode())) {
            errors = new ArrayList<>(diagnostics.getDiagnostics());
            errors.removeIf(found -> found.getKind() == Diagnostic.Kind.ERROR || found.getKind() == Diagnostic.Kind.NOTE);
        }
        // An error that is in none of the sources is about the compiler's own set-up.
        if (errors.isEmpty() || !(errors.get(0).getSource() instanceof Source)) {
            String cause = errors.isEmpty() ? log.toString() : errors.get(0).getMessage(Locale.ROOT);
            throw new IllegalStateException("javac failed: " + cause.substring(0, Math.min(cause.length(), 300)));
        }
        Message failed = new Message(Tag.Record.BUILD_FAILED).number(errors.size());
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            Source source = error.getSource() instanceof Source own ? own : new Source("", "");
            failed.text(source.path).number(Math.max(0, error.getLineNumber())).number(source.column(error.getPosition()));
            failed.text(error.getMessage(Locale.ROOT));
        }
        return failed;
    }

    private static final class Source extends SimpleJavaFileObject {
        final String path;
        private final String text;

        Source(String path, String text) {
            super(new File("/" + path).toURI(), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** In characters, where javac's own count takes a tab for up to eight. */
        int column(long position) {
            int at = (int) Math.min(position, text.length());
            return at < 0 ? 0 : text.codePointCount(text.lastIndexOf('\n', at - 1) + 1, at) + 1;
        }
    }

    private static final class Classes extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, ByteArrayOutputStream> made = new TreeMap<>();

        Classes(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    made.put(name, new ByteArrayOutputStream());
                    return made.get(name);
                }
            };
        }
    }
}
