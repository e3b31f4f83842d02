package io.jshmem.spi;

import static java.lang.invoke.MethodHandles.catchException;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.identity;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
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
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the components of the records of one class, and creates records with their canonical constructor. It reads the
 * fields, since an accessor may be overridden to return something else.
 */
public final class RecordShape {
    private final Class<?> type;
    private final List<RecordComponent> components;
    private final Field[] fields;
    private final Constructor<?> constructor;

    /** Throws {@link IllegalArgumentException} unless the class is a record that jshmem may access by reflection. */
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
            return fail(e);
        }
    }

    /**
     * Creates the record with these components.
     *
     * @throws IllegalArgumentException if the constructor changes one, so that the record would differ from the sender's
     */
    public Object make(Object[] values) {
        Object made;
        try {
            made = constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            return fail(e);
        }
        for (int i = 0; i < values.length; i++) {
            checkKept(i, component(made, i), values[i]);
        }
        return made;
    }
    /** Returns a handle that reads a component's field. */
    public MethodHandle getter(int index) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflectGetter(fields[index]);
    }

    /**
     * Returns a handle that does what {@link #make} does, without boxing. Composing it takes milliseconds, which pays only
     * for records that arrive in bulk.
     */
    public MethodHandle maker() throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle rethrow = lookup.bind(this, "fail", methodType(Object.class, Throwable.class));
        MethodHandle construct = catchException(
                lookup.unreflectConstructor(constructor),
                Throwable.class,
                rethrow.asType(methodType(type, Throwable.class)));
        // Takes the new record and the constructor's arguments, compares them, and returns the record.
        MethodHandle checked = dropArguments(identity(type), 1, construct.type().parameterList());
        for (int i = fields.length - 1; i >= 0; i--) {
            Class<?> field = fields[i].getType();
            Class<?> widened = field == float.class || field == double.class
                    ? double.class
                    : field.isPrimitive() ? long.class : Object.class;
            MethodHandle check = lookup.bind(this, "checkKept", methodType(void.class, int.class, widened, widened));
            check = explicitCastArguments(insertArguments(check, 0, i), methodType(void.class, field, field));
            check = filterArguments(check, 0, getter(i));
            checked = foldArguments(
                    checked, permuteArguments(check, checked.type().changeReturnType(void.class), 0, i + 1));
        }
        return foldArguments(checked, construct);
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
        if (kept instanceof Optional<?> one && given instanceof Optional<?> other) {
            return isCopy(one.orElse(null), other.orElse(null));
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

    @SuppressWarnings("UnusedMethod") // Called through a method handle.
    private void checkKept(int index, long kept, long given) {
        if (kept != given) {
            throw changed(index);
        }
    }

    @SuppressWarnings("UnusedMethod") // Called through a method handle.
    private void checkKept(int index, double kept, double given) {
        checkKept(index, Double.doubleToLongBits(kept), Double.doubleToLongBits(given));
    }

    private void checkKept(int index, Object kept, Object given) {
        if (!isCopy(kept, given)) {
            throw changed(index);
        }
    }

    private RuntimeException changed(int index) {
        return new IllegalArgumentException("the record " + type.getName()
                + " cannot be rebuilt, because its canonical constructor changes the component "
                + fields[index].getName() + " again; move that change to a factory method");
    }

    /** Always throws. It has a result so that it can take the place of the call that failed. */
    private Object fail(Throwable thrown) {
        Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        throw new IllegalStateException("the record " + type.getName() + " failed with " + cause, cause);
    }
}
