package grader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs a course's own tests, and reports each as it begins and ends. */
final class Tests extends Task implements TestFramework.Listener {
    private final List<String> frameworks;
    private final List<String> classNames;
    private final Set<List<String>> wanted;
    private Channel channel;

    Tests(Input input) throws IOException {
        frameworks = input.texts();
        classNames = input.texts();
        wanted = input.flag() ? new LinkedHashSet<>() : null;
        for (int left = input.count(); left > 0; left--) {
            wanted.add(input.texts());
        }
    }

    @Override
    Message perform(ClassLoader loader, Channel channel) throws ReflectiveOperationException {
        this.channel = channel;
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classNames) {
            classes.add(Class.forName(name, false, loader));
        }
        for (String name : frameworks) {
            Object framework = Class.forName(name, true, loader).getConstructor().newInstance();
            ((TestFramework) framework).run(classes, wanted, this);
        }
        return Outcomes.exited(0);
    }

    @Override
    public void beginGroup(List<String> id, String name) {
        channel.send(new Message(Tag.Record.TEST_BEGAN).texts(id).text(name).text("").texts(List.of()).number(1));
    }

    @Override
    public void beginTest(List<String> id, String name, String title, List<String> groups) {
        channel.send(new Message(Tag.Record.TEST_BEGAN).texts(id).text(name).text(title).texts(groups).number(0));
    }

    @Override
    public void end(List<String> id, Throwable failure) {
        System.out.flush();
        Message message = new Message(Tag.Record.TEST_ENDED).texts(id);
        channel.send(failure == null ? message.tag(Tag.TestEnd.PASSED) : TestFailures.write(message, failure));
    }

    @Override
    public void endAsSkipped(List<String> id) {
        channel.send(new Message(Tag.Record.TEST_ENDED).texts(id).tag(Tag.TestEnd.SKIPPED));
    }
}
