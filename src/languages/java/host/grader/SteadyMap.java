package grader;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Does for the factory methods of Map what {@link SteadySet} does for those of Set. */
public interface SteadyMap {
    static Map<Object, Object> ofEntries(Map.Entry<?, ?>... entries) {
        // The real method rejects a null or a repeated key.
        Map.ofEntries(entries);
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : entries) {
            map.put(entry.getKey(), entry.getValue());
        }
        return Collections.unmodifiableMap(map);
    }

    static Map<Object, Object> copyOf(Map<?, ?> map) {
        return ofEntries(map.entrySet().toArray(new Map.Entry<?, ?>[0]));
    }

    private static Map<Object, Object> ofPairs(Object... keysAndValues) {
        Map.Entry<?, ?>[] entries = new Map.Entry<?, ?>[keysAndValues.length / 2];
        for (int index = 0; index < entries.length; index++) {
            entries[index] = Map.entry(keysAndValues[2 * index], keysAndValues[2 * index + 1]);
        }
        return ofEntries(entries);
    }

    static Map<Object, Object> of() {
        return ofPairs();
    }

    static Map<Object, Object> of(Object k1, Object v1) {
        return ofPairs(k1, v1);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2) {
        return ofPairs(k1, v1, k2, v2);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3) {
        return ofPairs(k1, v1, k2, v2, k3, v3);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5, Object k6, Object v6) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5, Object k6, Object v6, Object k7, Object v7) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5, Object k6, Object v6, Object k7, Object v7, Object k8, Object v8) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5, Object k6, Object v6, Object k7, Object v7, Object k8, Object v8,
            Object k9, Object v9) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8, k9, v9);
    }

    static Map<Object, Object> of(Object k1, Object v1, Object k2, Object v2, Object k3, Object v3, Object k4, Object v4,
            Object k5, Object v5, Object k6, Object v6, Object k7, Object v7, Object k8, Object v8,
            Object k9, Object v9, Object k10, Object v10) {
        return ofPairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8, k9, v9, k10, v10);
    }
}
