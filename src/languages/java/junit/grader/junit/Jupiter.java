package grader.junit;

import grader.TestFramework;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests of JUnit 5 with its own launcher. */
public final class Jupiter implements TestFramework, TestExecutionListener {
    private Listener listener;

    public Jupiter() {}

    @Override
    public void run(List<Class<?>> classes, Set<List<String>> wanted, Listener listener) {
        this.listener = listener;
        Launcher launcher = LauncherFactory.create();
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> testClass : classes) {
            selectors.add(DiscoverySelectors.selectClass(testClass));
        }
        if (wanted != null) {
            selectors = selectorsFor(wanted, launcher.discover(request(selectors)));
        }
        launcher.execute(request(selectors), this);
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                // A hang or a crash can be laid to one test only if they run one at a time.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    /** The plan has the methods, but not the tests that they make as they run. Those are selected by number. */
    private static List<DiscoverySelector> selectorsFor(Set<List<String>> wanted, TestPlan plan) {
        Map<List<String>, List<UniqueId>> planned = new HashMap<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier each : plan.getDescendants(root)) {
                planned.computeIfAbsent(idOf(each), id -> new ArrayList<>()).add(UniqueId.parse(each.getUniqueId()));
            }
        }
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (List<String> id : wanted) {
            int length = id.size();
            while (length > 0 && id.get(length - 1).contains(":#") && !planned.containsKey(id.subList(0, length))) {
                length--;
            }
            for (UniqueId unique : planned.getOrDefault(id.subList(0, length), List.of())) {
                for (String segment : id.subList(length, id.size())) {
                    String[] typeAndValue = segment.split(":", 2);
                    unique = unique.append(typeAndValue[0], typeAndValue[1]);
                }
                selectors.add(DiscoverySelectors.selectUniqueId(unique));
            }
        }
        return selectors;
    }

    private static List<String> idOf(TestIdentifier test) {
        List<String> id = new ArrayList<>();
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            id.add(segment.getType() + ":" + segment.getValue().replaceAll("[\\p{L}\\w$]+\\.", ""));
        }
        return id;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        List<String> id = idOf(test);
        List<String> groups = new ArrayList<>();
        String method = "";
        for (String segment : id) {
            String value = segment.split(":", 2)[1];
            if (segment.contains("class:")) {
                groups.addAll(List.of(value.split("\\$")));
            } else if (value.contains("(")) {
                method = value.substring(0, value.indexOf('('));
            }
        }
        if (!test.isTest()) {
            listener.beginGroup(id, method.isEmpty() ? String.join(".", groups) : method);
            return;
        }
        String title = test.getDisplayName();
        if (title.startsWith("[")) {
            title = method + title;
        }
        listener.beginTest(id, method, title.startsWith(method + "(") ? "" : title, groups);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        executionStarted(test);
        listener.endAsSkipped(idOf(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        switch (result.getStatus()) {
            case SUCCESSFUL -> listener.end(idOf(test), null);
            case ABORTED -> listener.endAsSkipped(idOf(test));
            default -> listener.end(idOf(test), result.getThrowable().orElseGet(AssertionError::new));
        }
    }
}
