package io.jshmem.spi;

import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;

/** Takes the records of one class apart, and makes them with their canonical constructor. */
public final class RecordShape {
    private final Class<?> type;
    private final List<RecordComponent> components;
    private final Method[] accessors;
    private final Constructor<?> constructor;

    /** Throws {@link IllegalArgumentException} unless the class is a record that jshmem may look into. */
    public RecordShape(Class<?> type) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type.getTypeName() + " cannot be sent: it is not a record");
        }
        this.type = type;
        this.components = List.of(type.getRecordComponents());
        this.accessors = components.stream().map(RecordComponent::getAccessor).toArray(Method[]::new);
        try {
            constructor = type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            Method.setAccessible(accessors, true);
        } catch (NoSuchMethodException | InaccessibleObjectException e) {
            throw new IllegalArgumentException(type.getName() + " cannot be sent: open its package to jshmem", e);
        }
    }

    public List<RecordComponent> components() {
        return components;
    }

    public Object component(Object value, int index) {
        try {
            return accessors[index].invoke(value);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    public Object make(Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /** Returns the class's name with the types and names of its components. */
    @Override
    public String toString() {
        return type.getName()
                + Arrays.toString(components.stream()
                        .map(part -> part.getGenericType().getTypeName() + " " + part.getName())
                        .toArray());
    }

    private RuntimeException failure(ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        return new IllegalStateException("the record " + type.getName() + " failed with " + cause, cause);
    }
}
