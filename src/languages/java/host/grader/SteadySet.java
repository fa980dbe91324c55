package grader;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Stands in for the factory methods of Set. Their sets have an order that Java changes at random
 * from run to run, and these keep the order in which the elements are given.
 */
public interface SteadySet {
    static Set<Object> of(Object... elements) {
        // The real method rejects a null or a repeated element.
        Set.of(elements);
        return copyOf(List.of(elements));
    }

    static Set<Object> copyOf(Collection<Object> elements) {
        return Collections.unmodifiableSet(new LinkedHashSet<>(List.copyOf(elements)));
    }

    static Set<Object> of() {
        return of(new Object[] {});
    }

    static Set<Object> of(Object a) {
        return of(new Object[] {a});
    }

    static Set<Object> of(Object a, Object b) {
        return of(new Object[] {a, b});
    }

    static Set<Object> of(Object a, Object b, Object c) {
        return of(new Object[] {a, b, c});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d) {
        return of(new Object[] {a, b, c, d});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e) {
        return of(new Object[] {a, b, c, d, e});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e, Object f) {
        return of(new Object[] {a, b, c, d, e, f});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e, Object f, Object g) {
        return of(new Object[] {a, b, c, d, e, f, g});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e, Object f, Object g, Object h) {
        return of(new Object[] {a, b, c, d, e, f, g, h});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e, Object f, Object g, Object h, Object i) {
        return of(new Object[] {a, b, c, d, e, f, g, h, i});
    }

    static Set<Object> of(Object a, Object b, Object c, Object d, Object e, Object f, Object g, Object h, Object i, Object j) {
        return of(new Object[] {a, b, c, d, e, f, g, h, i, j});
    }
}
