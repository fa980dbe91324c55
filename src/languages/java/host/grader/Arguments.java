package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

/** A method or constructor that fits a script's arguments, and those arguments as it takes them. */
final class Arguments {
    /** In the order in which Java widens numbers, then the others. */
    static final List<Class<?>> PRIMITIVES =
            List.of(byte.class, short.class, int.class, long.class, float.class, double.class, char.class, boolean.class);
    static final List<Class<?>> BOXES =
            List.of(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class, Character.class, Boolean.class);
    private static final int INT = 2;
    private static final int FLOAT = 4;
    private static final int DOUBLE = 5;
    private static final int CHAR = 6;
    // These costs put the ways of fitting in the order in which javac tries them. The last two are
    // kinder than javac.
    private static final int SUBTYPE = 10;
    private static final int BOXING = 200;
    private static final int VARIABLE_ARITY = 4000;
    private static final int NARROWING = 10_000;
    private static final int EXTRA_SCANNER = 100_000;
    private static final int NO_FIT = 10_000_000;

    final Executable member;
    private final List<Typed> given;

    private Arguments(Executable member, List<Typed> given) {
        this.member = member;
        this.given = given;
    }

    /**
     * The closest fit by the values' declared types, or null. Of equal fits the more specific wins, and
     * then the earlier, so that an override beats its base.
     */
    static Arguments best(List<? extends Executable> candidates, List<Typed> values) {
        Executable best = null;
        int least = NO_FIT;
        for (Executable candidate : candidates) {
            int cost = cost(candidate, values);
            boolean isCloser = cost < least || cost == least && best != null && isMoreSpecific(candidate, best);
            if (isCloser && candidate.trySetAccessible()) {
                best = candidate;
                least = cost;
            }
        }
        return best == null ? null : new Arguments(best, values);
    }

    private static boolean isMoreSpecific(Executable candidate, Executable other) {
        Class<?>[] own = candidate.getParameterTypes();
        Class<?>[] others = other.getParameterTypes();
        if (own.length != others.length || Arrays.equals(own, others)) {
            return false;
        }
        for (int i = 0; i < own.length; i++) {
            boolean isNarrower = own[i].isArray() && others[i].isArray()
                    && widens(own[i].getComponentType(), others[i].getComponentType());
            if (!others[i].isAssignableFrom(own[i]) && !isNarrower) {
                return false;
            }
        }
        return true;
    }

    private static boolean widens(Class<?> from, Class<?> to) {
        return from.isPrimitive() && to.isPrimitive() && rank(from) < rank(to) && rank(to) <= DOUBLE;
    }

    static List<Object> valuesOf(List<Typed> typed) {
        List<Object> values = new ArrayList<>();
        for (Typed each : typed) {
            values.add(each.value());
        }
        return values;
    }

    static List<Typed> withOwnTypes(List<Typed> typed) {
        List<Typed> own = new ArrayList<>();
        for (Typed each : typed) {
            own.add(Typed.literal(each.value()));
        }
        return own;
    }

    /** A Scanner parameter beyond those asked for is given the keyboard, as its caller would. */
    Object[] values() {
        Class<?>[] types = member.getParameterTypes();
        if (isSpread(member, given)) {
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length - 1; i++) {
                values[i] = convert(given.get(i).value(), types[i]);
            }
            values[types.length - 1] = array(types[types.length - 1], valuesOf(given.subList(types.length - 1, given.size())));
            return values;
        }
        Object[] values = new Object[types.length];
        for (int i = 0, next = 0; i < types.length; i++) {
            boolean extra = types.length > given.size() && types[i] == Scanner.class;
            values[i] = extra ? new Scanner(System.in) : convert(given.get(next++).value(), types[i]);
        }
        return values;
    }

    static Object array(Class<?> type, List<Object> items) {
        Object array = Array.newInstance(type.getComponentType(), items.size());
        for (int i = 0; i < items.size(); i++) {
            Array.set(array, i, convert(items.get(i), type.getComponentType()));
        }
        return array;
    }

    private static boolean isSpread(Executable member, List<Typed> values) {
        Class<?>[] types = member.getParameterTypes();
        int last = types.length - 1;
        if (!member.isVarArgs() || values.size() != types.length) {
            return member.isVarArgs() && values.size() >= last;
        }
        Class<?> declared = values.get(last).type();
        return declared != null && !types[last].isAssignableFrom(declared);
    }

    private static int cost(Executable member, List<Typed> values) {
        Class<?>[] types = member.getParameterTypes();
        long total = 0;
        int next = 0;
        boolean spread = isSpread(member, values);
        for (int i = 0; i < types.length; i++) {
            if (spread && i == types.length - 1) {
                for (total += VARIABLE_ARITY; next < values.size(); next++) {
                    total += cost(values.get(next), types[i].getComponentType());
                }
            } else if (types.length > values.size() && types[i] == Scanner.class) {
                total += EXTRA_SCANNER;
            } else {
                total += next < values.size() ? cost(values.get(next++), types[i]) : NO_FIT;
            }
        }
        return next < values.size() ? NO_FIT : (int) Math.min(total, NO_FIT);
    }

    private static int cost(Typed argument, Class<?> type) {
        Object value = argument.value();
        Class<?> declared = argument.type();
        if (value == null && type.isPrimitive()) {
            return NO_FIT;
        } else if (declared == type) {
            return 0;
        } else if (declared == null || type.isAssignableFrom(declared)) {
            return SUBTYPE;
        }
        int from = rank(declared);
        int to = rank(type);
        if (from < 0 || value == null) {
            return NO_FIT;
        } else if (to < 0) {
            return type.isInstance(value) ? BOXING + SUBTYPE : NO_FIT;
        }
        int boxing = declared.isPrimitive() && type.isPrimitive() ? 0 : BOXING;
        if (from == to) {
            return boxing;
        } else if (from == CHAR && to >= INT && to <= DOUBLE && type.isPrimitive()) {
            return boxing + 1 + to - INT;
        } else if (from > DOUBLE || to > DOUBLE) {
            return NO_FIT;
        } else if (to > from) {
            // Java widens a number, or boxes it, but does not do both.
            return (type.isPrimitive() ? boxing : NARROWING) + to - from;
        }
        // A literal also goes to a narrower type of its own sort: 5 to a short, 2.5 to a float.
        boolean narrows = from == DOUBLE && to == FLOAT || from == INT && convert(value, type).toString().equals(value.toString());
        return narrows ? NARROWING + boxing + from - to : NO_FIT;
    }

    private static int rank(Class<?> type) {
        return Math.max(PRIMITIVES.indexOf(type), BOXES.indexOf(type));
    }

    static Object convert(Object value, Class<?> type) {
        if (value instanceof Character letter && type.isPrimitive() && type != char.class) {
            return convert((int) letter, type);
        }
        if (!(value instanceof Number number)) {
            return value;
        }
        return switch (rank(type)) {
            case 0 -> number.byteValue();
            case 1 -> number.shortValue();
            case INT -> number.intValue();
            case 3 -> number.longValue();
            case FLOAT -> number.floatValue();
            case DOUBLE -> number.doubleValue();
            case CHAR -> (char) number.intValue();
            default -> value;
        };
    }
}
