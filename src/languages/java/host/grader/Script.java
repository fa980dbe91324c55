package grader;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a rubric's statements by reflection, so that private members can be reached. */
final class Script extends Task {
    private final List<String> names = new ArrayList<>();
    private final List<Node> statements = new ArrayList<>();
    private final Map<String, Object> variables = new HashMap<>();
    private ClassLoader loader;
    /** The object that a call without a target goes to: the last one made by a statement. */
    private Object latestObject;
    private boolean wasVoid;

    Script(Input input) throws IOException {
        for (int left = input.count(); left > 0; left--) {
            names.add(input.text());
            statements.add(new Node(input));
        }
    }

    @Override
    Message perform(ClassLoader classes, Channel channel) throws ReflectiveOperationException {
        loader = classes;
        Object result = null;
        try {
            for (int i = 0; i < statements.size(); i++) {
                channel.send(new Message(Tag.Record.STATEMENT));
                result = evaluate(statements.get(i));
                variables.put(names.get(i), result);
                if (statements.get(i).kind == Tag.Expression.NEW) {
                    latestObject = result;
                }
            }
        } catch (Missing missing) {
            return new Message(Tag.Record.MISSING).text(missing.owner).text(missing.getMessage());
        }
        try {
            return Outcomes.returned(result, wasVoid);
        } catch (RuntimeException fromToString) {
            throw new InvocationTargetException(fromToString);
        }
    }

    private Object evaluate(Node node) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        for (Node child : node.children) {
            parts.add(evaluate(child));
        }
        wasVoid = false;
        return switch (node.kind) {
            case Tag.Expression.VARIABLE -> variables.get(node.name);
            case Tag.Expression.LATEST_OBJECT -> latestObject;
            case Tag.Expression.CLASS -> load(node.name);
            case Tag.Expression.CONSTANT -> constant((Class<?>) parts.get(0), node.name);
            case Tag.Expression.ARRAY -> Arguments.array(type(node.name), parts);
            case Tag.Expression.LIST -> parts;
            case Tag.Expression.NEW -> construct(load(node.name), parts);
            case Tag.Expression.CALL -> call(parts.get(0), node.spellings, parts.subList(1, parts.size()));
            default -> node.literal;
        };
    }

    private Class<?> load(String name) throws Missing {
        for (String prefix : new String[] {"", "java.lang.", "java.util.", "java.math."}) {
            try {
                return Class.forName(prefix + name, false, loader);
            } catch (ClassNotFoundException elsewhere) {
                continue;
            }
        }
        throw new Missing(name, "");
    }

    private Class<?> type(String name) throws Missing {
        if (name.endsWith("[]")) {
            return type(name.substring(0, name.length() - 2)).arrayType();
        }
        for (Class<?> primitive : Arguments.PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return load(name);
    }

    private static Object constant(Class<?> owner, String name) throws ReflectiveOperationException {
        for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
            if (field.getName().equals(name) && Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                return field.get(null);
            }
        }
        throw new Missing(owner.getName(), name);
    }

    private static Object construct(Class<?> type, List<Object> values) throws ReflectiveOperationException {
        Arguments fit = Arguments.best(Arrays.asList(type.getDeclaredConstructors()), values);
        if (fit == null || Modifier.isAbstract(type.getModifiers()) || type.isEnum()) {
            throw new Missing(type.getName(), "<init>");
        }
        return ((Constructor<?>) fit.member).newInstance(fit.values());
    }

    private Object call(Object target, List<String> spellings, List<Object> values) throws ReflectiveOperationException {
        if (target == null) {
            throw new InvocationTargetException(new NullPointerException("there is no object to call " + spellings.get(0) + " on"));
        }
        Class<?> type = target instanceof Class<?> named ? named : target.getClass();
        List<Executable> candidates = new ArrayList<>();
        for (String name : spellings) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                addNamed(candidates, owner.getDeclaredMethods(), name);
            }
            addNamed(candidates, type.getMethods(), name);
        }
        Arguments fit = Arguments.best(candidates, values);
        if (fit == null) {
            throw new Missing(type.getName(), spellings.get(0));
        }
        Method method = (Method) fit.member;
        // A method that should have been static is still tested, where an object is easily made.
        boolean needsObject = target == type && !Modifier.isStatic(method.getModifiers());
        Object result = method.invoke(needsObject ? construct(type, List.of()) : target, fit.values());
        wasVoid = method.getReturnType() == void.class;
        return result;
    }

    private static void addNamed(List<Executable> found, Method[] methods, String name) {
        for (Method method : methods) {
            if (method.getName().equals(name) && !method.isBridge()) {
                found.add(method);
            }
        }
    }

    /** An expression, as {@code commands.rs} writes it. */
    private static final class Node {
        final int kind;
        final List<Node> children = new ArrayList<>();
        String name;
        List<String> spellings;
        Object literal;

        Node(Input input) throws IOException {
            kind = input.tag();
            switch (kind) {
                case Tag.Expression.BOOLEAN -> literal = input.flag();
                case Tag.Expression.INT -> literal = (int) input.number();
                case Tag.Expression.LONG -> literal = input.number();
                case Tag.Expression.DOUBLE -> literal = Double.longBitsToDouble(input.number());
                case Tag.Expression.CHAR -> literal = (char) input.number();
                // Not interned, so that comparing it with == fails as it does for typed text.
                case Tag.Expression.STRING -> literal = input.text();
                case Tag.Expression.VARIABLE, Tag.Expression.CLASS, Tag.Expression.CONSTANT,
                        Tag.Expression.ARRAY, Tag.Expression.NEW -> name = input.text();
                case Tag.Expression.CALL -> spellings = input.texts();
                default -> literal = null;
            }
            if (hasChildren(kind)) {
                for (int left = input.count(); left > 0; left--) {
                    children.add(new Node(input));
                }
            }
        }

        private static boolean hasChildren(int kind) {
            return switch (kind) {
                case Tag.Expression.CONSTANT, Tag.Expression.ARRAY, Tag.Expression.LIST,
                        Tag.Expression.NEW, Tag.Expression.CALL -> true;
                default -> false;
            };
        }
    }

    /** The submission has no such class (with an empty member), constructor, method or constant. */
    private static final class Missing extends ReflectiveOperationException {
        private static final long serialVersionUID = 1;
        final String owner;

        Missing(String owner, String member) {
            super(member);
            this.owner = owner;
        }
    }
}
