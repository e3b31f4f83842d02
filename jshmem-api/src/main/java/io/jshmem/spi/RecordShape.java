package io.jshmem.spi;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the records of one class apart, and makes them with their canonical constructor. It reads the fields, since an
 * accessor may be overridden to return something else.
 */
public final class RecordShape {
    private final Class<?> type;
    private final List<RecordComponent> components;
    private final Field[] fields;
    private final Constructor<?> constructor;

    /** Throws {@link IllegalArgumentException} unless the class is a record that jshmem may look into. */
    public RecordShape(Class<?> type) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type.getTypeName() + " cannot be sent: it is not a record");
        }
        this.type = type;
        this.components = List.of(type.getRecordComponents());
        this.fields = new Field[components.size()];
        try {
            for (int i = 0; i < fields.length; i++) {
                fields[i] = type.getDeclaredField(components.get(i).getName());
            }
            constructor = type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            Field.setAccessible(fields, true);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new IllegalArgumentException(type.getName() + " cannot be sent: open its package to jshmem", e);
        }
    }

    public List<RecordComponent> components() {
        return components;
    }

    public Object component(Object value, int index) {
        try {
            return fields[index].get(value);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /**
     * Makes the record that had these components.
     *
     * @throws IllegalArgumentException if the constructor changes one, so that the record would differ from the sender's
     */
    public Object make(Object[] values) {
        Object made;
        try {
            made = constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
        for (int i = 0; i < values.length; i++) {
            if (!isCopy(component(made, i), values[i])) {
                throw new IllegalArgumentException("the record " + type.getName()
                        + " cannot be rebuilt, because its canonical constructor changes the component "
                        + fields[i].getName() + " again; move that change to a factory method");
            }
        }
        return made;
    }

    /** Returns the class's name with the types and names of its components. */
    @Override
    public String toString() {
        return type.getName()
                + Arrays.toString(components.stream()
                        .map(part -> part.getGenericType().getTypeName() + " " + part.getName())
                        .toArray());
    }

    /** As {@code equals}, but it also accepts a constructor's defensive copies of arrays, at any depth. */
    private static boolean isCopy(@Nullable Object kept, @Nullable Object given) {
        if (Objects.deepEquals(kept, given)) {
            return true;
        }
        if (kept instanceof Object[] one && given instanceof Object[] other) {
            return areCopies(Arrays.asList(one), Arrays.asList(other));
        }
        if (kept instanceof Collection<?> one && given instanceof Collection<?> other) {
            return areCopies(one, other);
        }
        if (kept instanceof Map<?, ?> one && given instanceof Map<?, ?> other) {
            return one.keySet().equals(other.keySet())
                    && one.entrySet().stream().allMatch(entry -> isCopy(entry.getValue(), other.get(entry.getKey())));
        }
        if (kept instanceof Record && given != null && kept.getClass() == given.getClass()) {
            RecordShape shape = new RecordShape(kept.getClass());
            return IntStream.range(0, shape.fields.length)
                    .allMatch(i -> isCopy(shape.component(kept, i), shape.component(given, i)));
        }
        return false;
    }

    private static boolean areCopies(Collection<?> kept, Collection<?> given) {
        Iterator<?> others = given.iterator();
        return kept.size() == given.size() && kept.stream().allMatch(element -> isCopy(element, others.next()));
    }

    private RuntimeException failure(ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        return new IllegalStateException("the record " + type.getName() + " failed with " + cause, cause);
    }
}
