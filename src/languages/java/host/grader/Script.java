package grader;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a rubric's statements by reflection, so that private members can be reached. */
final class Script extends Task {
    private final List<String> names = new ArrayList<>();
    private final List<String> declaredTypes = new ArrayList<>();
    private final List<Node> statements = new ArrayList<>();
    private final Map<String, Typed> variables = new HashMap<>();
    private ClassLoader loader;
    /** The object that a call without a target goes to: the last one made by a statement. */
    private Object latestObject;
    private boolean wasVoid;

    Script(Input input) throws IOException {
        for (int left = input.count(); left > 0; left--) {
            names.add(input.text());
            declaredTypes.add(input.text());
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
                Typed typed = declare(evaluate(statements.get(i)), declaredTypes.get(i));
                variables.put(names.get(i), typed);
                result = typed.value();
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

    private Typed evaluate(Node node) throws ReflectiveOperationException {
        List<Typed> parts = new ArrayList<>();
        for (Node child : node.children) {
            parts.add(evaluate(child));
        }
        wasVoid = false;
        return switch (node.kind) {
            case Tag.Expression.VARIABLE -> variables.get(node.name);
            case Tag.Expression.LATEST_OBJECT -> Typed.of(latestObject);
            case Tag.Expression.CLASS -> Typed.of(load(node.name));
            case Tag.Expression.CONSTANT -> constant((Class<?>) parts.get(0).value(), node.name);
            case Tag.Expression.CAST -> declare(parts.get(0), node.name);
            case Tag.Expression.ARRAY -> Typed.of(Arguments.array(type(node.name), Arguments.valuesOf(parts)));
            case Tag.Expression.LIST -> new Typed(Arguments.valuesOf(parts), List.class);
            case Tag.Expression.NEW -> Typed.of(construct(load(node.name), parts));
            case Tag.Expression.CALL -> call(parts.get(0), node.spellings, parts.subList(1, parts.size()));
            default -> Typed.literal(node.literal);
        };
    }

    /** A type that the submission lacks is passed over, since the case may not depend on it. */
    private Typed declare(Typed value, String typeName) {
        try {
            return typeName.isEmpty() ? value : value.as(type(typeName));
        } catch (Missing unknown) {
            return value;
        }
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

    private static Typed constant(Class<?> owner, String name) throws ReflectiveOperationException {
        for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
            if (field.getName().equals(name) && Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                return Typed.of(field.get(null)).as(field.getType());
            }
        }
        throw new Missing(owner.getName(), name);
    }

    private static Object construct(Class<?> type, List<Typed> values) throws ReflectiveOperationException {
        List<Constructor<?>> constructors = Arrays.asList(type.getDeclaredConstructors());
        Arguments fit = Arguments.best(constructors, values);
        if (fit == null) {
            fit = Arguments.best(constructors, Arguments.withOwnTypes(values));
        }
        if (fit == null || Modifier.isAbstract(type.getModifiers()) || type.isEnum()) {
            throw new Missing(type.getName(), "<init>");
        }
        return ((Constructor<?>) fit.member).newInstance(fit.values());
    }

    private Typed call(Typed typedTarget, List<String> spellings, List<Typed> values) throws ReflectiveOperationException {
        Object target = typedTarget.value();
        if (target == null) {
            throw new InvocationTargetException(new NullPointerException("there is no object to call " + spellings.get(0) + " on"));
        }
        Class<?> type = target instanceof Class<?> named ? named : target.getClass();
        Class<?> declared = target instanceof Class<?> || typedTarget.type().isPrimitive() ? type : typedTarget.type();
        Arguments fit = Arguments.best(methodsOf(declared, spellings), values);
        // Where javac would want a cast, the values' own types decide.
        if (fit == null) {
            fit = Arguments.best(methodsOf(type, spellings), Arguments.withOwnTypes(values));
        }
        if (fit == null) {
            throw new Missing(type.getName(), spellings.get(0));
        }
        Method method = (Method) fit.member;
        // A method that should have been static is still tested, where an object is easily made.
        boolean needsObject = target == type && !Modifier.isStatic(method.getModifiers());
        Object result = method.invoke(needsObject ? construct(type, List.of()) : target, fit.values());
        wasVoid = method.getReturnType() == void.class;
        // What a type variable stands for is not known here, and the value's own type is nearest.
        boolean isGeneric = method.getGenericReturnType() instanceof TypeVariable;
        return isGeneric || wasVoid ? Typed.of(result) : Typed.of(result).as(method.getReturnType());
    }

    private static List<Executable> methodsOf(Class<?> type, List<String> spellings) {
        List<Executable> found = new ArrayList<>();
        for (String name : spellings) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                addNamed(found, owner.getDeclaredMethods(), name);
            }
            addNamed(found, type.getMethods(), name);
            addNamed(found, Object.class.getMethods(), name);
        }
        return found;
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
                        Tag.Expression.ARRAY, Tag.Expression.NEW, Tag.Expression.CAST -> name = input.text();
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
                        Tag.Expression.NEW, Tag.Expression.CALL, Tag.Expression.CAST -> true;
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
