package grader;

/**
 * A value in a script, with the type that javac would give its expression. The type is null for the
 * literal {@code null}.
 */
record Typed(Object value, Class<?> type) {
    /** Gives a value the type of its own class. */
    static Typed of(Object value) {
        return new Typed(value, value == null ? null : value.getClass());
    }

    /** Gives a literal its type, which for a number is primitive. */
    static Typed literal(Object value) {
        int index = value == null ? -1 : Arguments.BOXES.indexOf(value.getClass());
        return index < 0 ? of(value) : new Typed(value, Arguments.PRIMITIVES.get(index));
    }

    /** The value as a declared type. It keeps its own type if it does not fit that one. */
    Typed as(Class<?> declared) {
        if (!declared.isPrimitive()) {
            return value == null || declared.isInstance(value) ? new Typed(value, declared) : this;
        }
        return literal(Arguments.convert(value, declared));
    }
}
