package io.jshmem.exchange;

import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Packs records as their primitive components, in order and without padding. The receiver names the class. */
final class RecordCodec {
    private record Field(int bytes, BiConsumer<ByteBuffer, Object> writer, Function<ByteBuffer, Object> reader) {}

    private static final Map<Class<?>, Field> PRIMITIVES = Map.of(
            boolean.class, new Field(1, (out, v) -> out.put((byte) ((Boolean) v ? 1 : 0)), in -> in.get() != 0),
            byte.class, new Field(1, (out, v) -> out.put((Byte) v), ByteBuffer::get),
            char.class, new Field(2, (out, v) -> out.putChar((Character) v), ByteBuffer::getChar),
            short.class, new Field(2, (out, v) -> out.putShort((Short) v), ByteBuffer::getShort),
            int.class, new Field(4, (out, v) -> out.putInt((Integer) v), ByteBuffer::getInt),
            float.class, new Field(4, (out, v) -> out.putFloat((Float) v), ByteBuffer::getFloat),
            long.class, new Field(8, (out, v) -> out.putLong((Long) v), ByteBuffer::getLong),
            double.class, new Field(8, (out, v) -> out.putDouble((Double) v), ByteBuffer::getDouble));

    private static final ClassValue<RecordCodec> CODECS = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            return new RecordCodec(type, List.of());
        }
    };

    private final Constructor<?> constructor;
    private final Method[] accessors;
    private final Field[] fields;
    private final int bytes;
    private final int fingerprint;

    private RecordCodec(Class<?> type, List<Class<?>> enclosing) {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null || components.length == 0 || enclosing.contains(type)) {
            throw new IllegalArgumentException(type.getTypeName() + " cannot be sent"
                    + (enclosing.isEmpty()
                            ? ""
                            : " inside " + enclosing.getLast().getName())
                    + ": a record needs one or more components, each a primitive or another such record");
        }
        List<Class<?>> path = new ArrayList<>(enclosing);
        path.add(type);
        accessors = Arrays.stream(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
        Class<?>[] types =
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        fields = Arrays.stream(types).map(part -> fieldOf(part, path)).toArray(Field[]::new);
        bytes = Arrays.stream(fields).mapToInt(Field::bytes).sum();
        fingerprint = (type.getName() + Arrays.toString(components)).hashCode() | Integer.MIN_VALUE;
        try {
            constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            Method.setAccessible(accessors, true);
        } catch (NoSuchMethodException | InaccessibleObjectException e) {
            throw new IllegalArgumentException(type.getName() + " cannot be sent: open its package to jshmem", e);
        }
    }

    static RecordCodec of(Class<? extends Record> type) {
        return CODECS.get(type);
    }

    int bytes() {
        return bytes;
    }

    /** A negative number that tells this record class from others. */
    int fingerprint() {
        return fingerprint;
    }

    byte[] encode(List<? extends Record> records) {
        if ((long) records.size() * bytes > Messenger.MOST_ELEMENTS) {
            throw new IllegalArgumentException(
                    records.size() + " records of " + bytes + " bytes exceed a message's 2 GiB; send them in parts");
        }
        byte[] packed = new byte[records.size() * bytes];
        ByteBuffer out = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
        records.forEach(value -> write(out, value));
        return packed;
    }

    <R> List<R> decode(Class<R> type, byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
        List<R> records = new ArrayList<>(packed.length / bytes);
        while (in.hasRemaining()) {
            records.add(type.cast(read(in)));
        }
        return records;
    }

    private static Field fieldOf(Class<?> type, List<Class<?>> enclosing) {
        Field primitive = PRIMITIVES.get(type);
        if (primitive != null) {
            return primitive;
        }
        RecordCodec nested = new RecordCodec(type, enclosing);
        return new Field(nested.bytes, nested::write, nested::read);
    }

    private void write(ByteBuffer out, Object value) {
        if (value == null) {
            throw new IllegalArgumentException("a null " + constructor.getName() + " cannot be sent");
        }
        try {
            for (int i = 0; i < fields.length; i++) {
                fields[i].writer.accept(out, accessors[i].invoke(value));
            }
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private Object read(ByteBuffer in) {
        Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] = fields[i].reader.apply(in);
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        return new IllegalStateException("the record " + constructor.getName() + " failed with " + cause, cause);
    }
}
