package io.jshmem.project;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Finds mutable state that a static field leads to. An array counts as a constant table, though its elements are examined, and
 * a {@link ClassValue} as a cache of values that depend only on the class.
 */
final class StaticState {
    private static final List<Class<?>> MUTABLE_JDK_TYPES =
            List.of(Appendable.class, BitSet.class, Buffer.class, RandomGenerator.class, ThreadLocal.class);

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private StaticState() {}

    static boolean isMutable(Field staticField) {
        return !staticField.isSynthetic() && new StaticState().isMutable(staticField, null);
    }

    private boolean isMutable(Field field, Object owner) {
        if (!Modifier.isFinal(field.getModifiers())) {
            return true;
        }
        try {
            field.setAccessible(true);
            return reachesMutableState(field.get(owner));
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }

    private boolean reachesMutableState(Object value) {
        if (value == null || !seen.add(value)) {
            return false;
        }
        boolean unmodifiable = value.getClass()
                .getName()
                .matches("java.util.(ImmutableCollections|Collections.(Unmodifiable|Empty)).*");
        return switch (value) {
            case Object[] array -> Stream.of(array).anyMatch(this::reachesMutableState);
            case Collection<?> elements -> !unmodifiable || reachesMutableState(elements.toArray());
            case Map<?, ?> map ->
                !unmodifiable || reachesMutableState(map.values().toArray());
            default ->
                value.getClass().getName().startsWith("java.util.concurrent.")
                        || MUTABLE_JDK_TYPES.stream().anyMatch(type -> type.isInstance(value))
                        || hasMutableField(value);
        };
    }

    private boolean hasMutableField(Object value) {
        return Stream.<Class<?>>iterate(
                        value.getClass(), type -> type.getName().startsWith("io.jshmem."), Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .anyMatch(field -> !Modifier.isStatic(field.getModifiers()) && isMutable(field, value));
    }
}
