package grader.junit;

import grader.TestFramework;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests of JUnit 4, and of JUnit 3, with JUnit 4's own runners. */
public final class Four implements TestFramework {
    public Four() {}

    @Override
    public void run(List<Class<?>> classes, Set<List<String>> wanted, Listener listener) {
        for (Class<?> testClass : classes) {
            String name = withoutPackage(testClass.getName());
            List<String> id = List.of(name);
            if (hasTests(testClass) && (wanted == null || wanted.stream().anyMatch(test -> test.get(0).equals(name)))) {
                // Making the runner may already run the student's code, for the parameters.
                listener.beginGroup(id, name);
                new ClassRun(listener, id).run(Request.aClass(testClass).getRunner(), wanted);
                listener.end(id, null);
            }
        }
    }

    private static boolean hasTests(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        if (Modifier.isAbstract(type.getModifiers()) || outer != null && outer.isAnnotationPresent(RunWith.class)) {
            return false;
        }
        for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
            for (Method method : ancestor.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type);
    }

    private static String withoutPackage(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    /** The run of one class. */
    private static final class ClassRun extends RunListener {
        private final Listener listener;
        private final List<String> classId;
        /** Sets of parameters that are named alike give equal descriptions, which only identity tells apart. */
        private final Map<Description, List<String>> idsByIdentity = new IdentityHashMap<>();
        /** Some runners make a new description each time that they are asked for one. */
        private final Map<Description, List<String>> ids = new HashMap<>();
        private List<String> running;
        private Throwable failure;
        private boolean isSkipped;

        ClassRun(Listener listener, List<String> classId) {
            this.listener = listener;
            this.classId = classId;
        }

        void run(Runner runner, Set<List<String>> wanted) {
            addIds(runner.getDescription(), classId);
            try {
                if (wanted != null) {
                    new Selection(wanted).apply(runner);
                }
            } catch (NoTestsRemainException none) {
                return;
            }
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            core.run(runner);
        }

        /** The name of a set of parameters may come from the student's `toString`, so its number is used. */
        private void addIds(Description description, List<String> id) {
            idsByIdentity.put(description, id);
            ids.putIfAbsent(description, id);
            int number = 0;
            for (Description child : description.getChildren()) {
                List<String> childId = new ArrayList<>(id);
                if (child.getDisplayName().startsWith("[")) {
                    childId.add("#" + number++);
                } else {
                    childId.add(child.isTest() ? methodOf(child) : withoutPackage(child.getClassName()));
                }
                addIds(child, childId);
            }
        }

        private List<String> idOf(Description description, List<String> ifUnknown) {
            return idsByIdentity.getOrDefault(description, ids.getOrDefault(description, ifUnknown));
        }

        private static String titleOf(Description test) {
            return test.getMethodName() == null ? test.getDisplayName() : test.getMethodName();
        }

        private static String methodOf(Description test) {
            return titleOf(test).split("\\[")[0];
        }

        /** JUnit reports a class that it cannot set up as a test of this name. */
        private static boolean standsForClass(Description test) {
            return "initializationError".equals(test.getMethodName());
        }

        @Override
        public void testStarted(Description test) {
            if (standsForClass(test)) {
                return;
            }
            running = idOf(test, List.of(classId.get(0), titleOf(test)));
            failure = null;
            isSkipped = false;
            List<String> groups = List.of(withoutPackage(test.getClassName()).split("\\$"));
            listener.beginTest(running, methodOf(test), titleOf(test), groups);
        }

        @Override
        public void testFailure(Failure failed) {
            if (running == null) {
                List<String> group = groupOf(failed.getDescription());
                listener.beginGroup(group, String.join(".", group));
                listener.end(group, failed.getException());
            } else if (failure == null) {
                failure = failed.getException();
            }
        }

        private List<String> groupOf(Description failed) {
            List<String> id = idOf(failed, classId);
            return standsForClass(failed) && id.size() > 1 ? id.subList(0, id.size() - 1) : id;
        }

        @Override
        public void testAssumptionFailure(Failure failed) {
            isSkipped = true;
        }

        @Override
        public void testFinished(Description test) {
            if (running != null && isSkipped && failure == null) {
                listener.endAsSkipped(running);
            } else if (running != null) {
                listener.end(running, failure);
            }
            running = null;
        }

        private final class Selection extends Filter {
            private final Set<List<String>> wanted;

            Selection(Set<List<String>> wanted) {
                this.wanted = wanted;
            }

            @Override
            public boolean shouldRun(Description description) {
                if (description.isSuite()) {
                    return description.getChildren().stream().anyMatch(this::shouldRun);
                }
                return standsForClass(description) || wanted.contains(idOf(description, List.of()));
            }

            @Override
            public String describe() {
                return "the wanted tests";
            }
        }
    }
}
