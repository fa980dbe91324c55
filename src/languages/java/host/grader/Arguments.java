package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

/** A method or constructor that fits a script's arguments, and those arguments as it takes them. */
final class Arguments {
    /** In the order in which Java widens numbers, then the others. */
    static final List<Class<?>> PRIMITIVES =
            List.of(byte.class, short.class, int.class, long.class, float.class, double.class, char.class, boolean.class);
    private static final List<Class<?>> BOXES =
            List.of(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class, Character.class, Boolean.class);
    private static final int INT = 2;
    private static final int FLOAT = 4;
    private static final int DOUBLE = 5;
    private static final int NO_FIT = 1_000_000;

    final Executable member;
    private final List<Object> given;

    private Arguments(Executable member, List<Object> given) {
        this.member = member;
        this.given = given;
    }

    /** The closest fit, or null. Of equals the earlier wins, so that an override beats its base. */
    static Arguments best(List<? extends Executable> candidates, List<Object> values) {
        Executable best = null;
        int least = NO_FIT;
        for (Executable candidate : candidates) {
            int cost = cost(candidate, values);
            if (cost < least && candidate.trySetAccessible()) {
                best = candidate;
                least = cost;
            }
        }
        return best == null ? null : new Arguments(best, values);
    }

    /** A Scanner parameter beyond those asked for is given the keyboard, as its caller would. */
    Object[] values() {
        Class<?>[] types = member.getParameterTypes();
        if (isSpread(member, given)) {
            Object[] values = Arrays.copyOf(given.toArray(), types.length);
            values[types.length - 1] = array(types[types.length - 1], given.subList(types.length - 1, given.size()));
            return values;
        }
        Object[] values = new Object[types.length];
        for (int i = 0, next = 0; i < types.length; i++) {
            boolean extra = types.length > given.size() && types[i] == Scanner.class;
            values[i] = extra ? new Scanner(System.in) : convert(given.get(next++), types[i]);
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

    private static boolean isSpread(Executable member, List<Object> values) {
        Class<?>[] types = member.getParameterTypes();
        int last = types.length - 1;
        return member.isVarArgs() && values.size() >= last && (values.size() != types.length || !types[last].isInstance(values.get(last)));
    }

    private static int cost(Executable member, List<Object> values) {
        Class<?>[] types = member.getParameterTypes();
        long total = 0;
        int next = 0;
        boolean spread = isSpread(member, values);
        for (int i = 0; i < types.length; i++) {
            if (spread && i == types.length - 1) {
                for (total += 100; next < values.size(); next++) {
                    total += cost(values.get(next), types[i].getComponentType());
                }
            } else if (types.length > values.size() && types[i] == Scanner.class) {
                total += 1000;
            } else {
                total += next < values.size() ? cost(values.get(next++), types[i]) : NO_FIT;
            }
        }
        return next < values.size() ? NO_FIT : (int) Math.min(total, NO_FIT);
    }

    private static int cost(Object value, Class<?> type) {
        if (value == null) {
            return type.isPrimitive() ? NO_FIT : 0;
        }
        int from = BOXES.indexOf(value.getClass());
        int to = rank(type);
        int boxing = type.isPrimitive() ? 0 : 10;
        if (from >= 0 && from == to) {
            return boxing;
        } else if (from >= 0 && from <= DOUBLE && to >= 0 && to <= DOUBLE) {
            // A literal also goes to a narrower type of its own sort: 5 to a short, 2.5 to a float.
            boolean narrows = from == DOUBLE && to == FLOAT || from == INT && convert(value, type).toString().equals(value.toString());
            return boxing + (to > from ? to - from : narrows ? 30 : NO_FIT);
        }
        return type == value.getClass() ? 0 : type.isInstance(value) ? (type == Object.class ? 21 : 20) : NO_FIT;
    }

    private static int rank(Class<?> type) {
        return Math.max(PRIMITIVES.indexOf(type), BOXES.indexOf(type));
    }

    private static Object convert(Object value, Class<?> type) {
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
            default -> value;
        };
    }
}
