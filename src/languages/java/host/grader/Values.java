package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/** Writes what a method returned: the value, and then each object with fields that it refers to. */
final class Values {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_TEXT = 1 << 20;
    /** The texts that only stand beside content may come to this many characters. */
    private static final int MAX_SPARE_TEXT = 1 << 18;
    /** A double holds this many digits exactly. */
    private static final int DOUBLE_DIGITS = 15;

    private final Message out;
    private final List<Object> instances = new ArrayList<>();
    private final Map<Object, Integer> indexes = new IdentityHashMap<>();
    /** The objects that printing the result would show. No other object's toString is called. */
    private final Set<Object> shown = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean isShowing = true;
    private int spareText;

    private Values(Message out) {
        this.out = out;
    }

    /** May run the submission's code, such as an iterator, and throw what that throws. */
    static Message write(Message out, Object value) {
        Values values = new Values(out);
        values.value(value, 0);
        // The list grows as the fields of earlier objects are written.
        for (int index = 0; index < values.instances.size(); index++) {
            values.instance(values.instances.get(index));
        }
        return out;
    }

    private void value(Object value, int depth) {
        if (value == null) {
            out.tag(Tag.Value.NULL);
        } else if (depth > MAX_DEPTH || out.size() > MAX_BYTES) {
            out.tag(Tag.Value.CUT_OFF);
        } else if (value instanceof Boolean truth) {
            out.tag(Tag.Value.BOOLEAN).number(truth ? 1 : 0);
        } else if (value instanceof Character letter) {
            out.tag(Tag.Value.CHAR).number(letter);
        } else if (value instanceof Number number && !isOwn(value.getClass())) {
            number(number);
        } else if (isKnownByItsOwnFieldsOrText(value)) {
            object(value);
        } else if (value instanceof CharSequence) {
            out.tag(Tag.Value.STRING).text(textOf(value));
        } else if (value instanceof Map<?, ?> map) {
            List<Object> keysAndValues = new ArrayList<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keysAndValues.add(entry.getKey());
                keysAndValues.add(entry.getValue());
            }
            out.tag(Tag.Value.MAP_START).text(depth == 0 ? textOf(value) : isShowing ? spareTextOf(value) : "");
            items(keysAndValues.toArray(), depth);
        } else if (value instanceof Collection<?> collection) {
            // The order of a heap, or of a hash table's values, is an accident of how it was filled.
            boolean hasNoOrder = value instanceof Set || value instanceof PriorityQueue
                    || value.getClass().getName().equals("java.util.HashMap$Values");
            out.tag(hasNoOrder ? Tag.Value.SET_START : Tag.Value.LIST_START);
            items(collection.toArray(), depth);
        } else if (value.getClass().isArray()) {
            out.tag(Tag.Value.LIST_START);
            items(value, depth);
        } else {
            object(value);
        }
    }

    /** A container that the program wrote may have unfinished methods that nobody asked to call. */
    private boolean isKnownByItsOwnFieldsOrText(Object value) {
        Class<?> base = value.getClass();
        if (!isOwn(base) || base.isArray()) {
            return false;
        } else if (isShowing) {
            return value instanceof Map && isOwn(toStringOf(base).getDeclaringClass());
        }
        while (isOwn(base)) {
            base = base.getSuperclass();
        }
        return base == Object.class || Modifier.isAbstract(base.getModifiers());
    }

    private static boolean isWhole(BigDecimal decimal) {
        return decimal.scale() == 0
                || decimal.scale() > 0 && decimal.precision() > DOUBLE_DIGITS && decimal.stripTrailingZeros().scale() <= 0;
    }

    private void number(Number number) {
        if (number instanceof BigDecimal decimal && isWhole(decimal)) {
            number(decimal.toBigInteger());
        } else if (number instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
            out.tag(Tag.Value.OBJECT).text(big.toString());
        } else if (number instanceof Double || number instanceof Float || number instanceof BigDecimal) {
            // Through its text, so that 0.1f stays 0.1.
            out.tag(Tag.Value.FLOAT).number(Double.doubleToLongBits(Double.parseDouble(number.toString())));
        } else {
            out.tag(Tag.Value.INTEGER).number(number.longValue());
        }
    }

    private void items(Object array, int depth) {
        for (int index = 0; index < Array.getLength(array); index++) {
            // The items of a map come in pairs, so a list is cut only before an even one.
            if (out.size() > MAX_BYTES && index % 2 == 0) {
                out.tag(Tag.Value.CUT_OFF).tag(Tag.Value.CUT_OFF);
                break;
            }
            value(Array.get(array, index), depth + 1);
        }
        out.tag(Tag.Value.LIST_END);
    }

    private void object(Object value) {
        Class<?> type = value.getClass();
        boolean isHolder = value instanceof Optional || value instanceof Map.Entry;
        if (isHolder || isOwn(type) && !type.isHidden() && !(value instanceof Enum)) {
            Integer known = indexes.putIfAbsent(value, instances.size());
            out.tag(Tag.Value.INSTANCE).number(known == null ? instances.size() : known);
            if (known == null) {
                instances.add(value);
            }
            if (isShowing) {
                shown.add(value);
            }
            return;
        }
        boolean hasText = toStringOf(type).getDeclaringClass() != Object.class && !(value instanceof AutoCloseable);
        String text = hasText ? textOf(value) : "";
        if (!hasText || text.startsWith(type.getName() + "@")) {
            out.tag(Tag.Value.OPAQUE).text(type.isHidden() ? "lambda" : type.getSimpleName());
        } else {
            out.tag(Tag.Value.OBJECT).text(text);
        }
    }

    private void instance(Object value) {
        Class<?> type = value.getClass();
        Method toString = toStringOf(type);
        boolean hasText = shown.contains(value) && toString.getDeclaringClass() != Object.class;
        // The method that Java makes for a record is final.
        boolean isMadeByJava = !isOwn(type) || type.isRecord() && Modifier.isFinal(toString.getModifiers());
        boolean hasOwnText = hasText && !isMadeByJava;
        isShowing = hasText && isMadeByJava;
        String text = isShowing ? spareTextOf(value) : "";
        if (hasOwnText) {
            try {
                text = textOf(value);
            } catch (RuntimeException | StackOverflowError e) {
                // The fields may be all that is compared, so this is no failure yet.
                text = "an object whose toString() throws " + e.getClass().getSimpleName();
                hasOwnText = false;
            }
        }
        String name = (type.isAnonymousClass() ? type.getSuperclass() : type).getSimpleName();
        out.text(value instanceof Map.Entry && !isOwn(type) ? "Entry" : name);
        out.number(hasOwnText || !text.isEmpty() ? 1 : 0).number(hasOwnText ? 1 : 0).text(text);
        if (value instanceof Optional<?> optional) {
            out.number(1);
            field("value", Object.class, optional.orElse(null));
        } else if (value instanceof Map.Entry<?, ?> entry && !isOwn(type)) {
            out.number(2);
            field("key", Object.class, entry.getKey());
            field("value", Object.class, entry.getValue());
        } else {
            ownFields(value);
        }
    }

    private void ownFields(Object value) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = value.getClass(); isOwn(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
                    fields.add(field);
                }
            }
        }
        out.number(fields.size());
        for (Field field : fields) {
            try {
                field(field.getName(), field.getType(), field.get(value));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("a field that was made accessible is not", e);
            }
        }
    }

    private void field(String name, Class<?> type, Object value) {
        out.text(name).text(isOwn(type) ? "" : type.getSimpleName());
        value(value, 1);
    }

    /** Whether the class is the submission's or the course's, and not the JDK's or the grader's. */
    private static boolean isOwn(Class<?> type) {
        return !type.getModule().isNamed() && !type.getName().startsWith("grader.");
    }

    private static Method toStringOf(Class<?> type) {
        try {
            return type.getMethod("toString");
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("every object has toString", e);
        }
    }

    private static String textOf(Object value) {
        String text = String.valueOf(value.toString());
        return text.substring(0, Math.min(text.length(), MAX_TEXT));
    }

    /** Nobody asked for this text, so it is empty if making it fails or costs too much. */
    private String spareTextOf(Object value) {
        if (spareText > MAX_SPARE_TEXT) {
            return "";
        }
        try {
            String text = textOf(value);
            spareText += text.length();
            return text;
        } catch (RuntimeException | StackOverflowError e) {
            spareText = Integer.MAX_VALUE;
            return "";
        }
    }
}
