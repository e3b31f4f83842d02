package io.jshmem.exchange;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.lookup;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import io.jshmem.spi.MessageType;
import io.jshmem.spi.RecordShape;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Packs records as their primitive components, in order and without padding. The receiver names the class. The method
 * handles for a class are composed once, so that the JIT compiles them into straight code without boxing.
 */
final class RecordPacker {
    /**
     * How values of one type {@code T} are packed.
     *
     * @param writer of type {@code (ByteBuffer, T) void}
     * @param reader of type {@code (ByteBuffer) T}
     */
    private record Format(int bytes, MethodHandle writer, MethodHandle reader) {}

    /** The end of the names of a type's get and put methods in {@link ByteBuffer}, and its size. */
    private record Accessor(String suffix, int bytes) {}

    private static final Map<Class<?>, Accessor> ACCESSORS = Map.of(
            byte.class, new Accessor("", 1),
            char.class, new Accessor("Char", 2),
            short.class, new Accessor("Short", 2),
            int.class, new Accessor("Int", 4),
            float.class, new Accessor("Float", 4),
            long.class, new Accessor("Long", 8),
            double.class, new Accessor("Double", 8));

    private static final ClassValue<RecordPacker> PACKERS = new ClassValue<>() {
        @Override
        protected RecordPacker computeValue(Class<?> type) {
            try {
                return new RecordPacker(type, recordFormat(type, List.of()));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot pack " + type.getName(), e);
            }
        }
    };

    final MessageType content;
    private final int bytes;
    private final MethodHandle writer;
    private final MethodHandle reader;

    private RecordPacker(Class<?> type, Format format) {
        bytes = format.bytes;
        writer = format.writer.asType(methodType(void.class, ByteBuffer.class, Record.class));
        reader = format.reader.asType(methodType(Record.class, ByteBuffer.class));
        content =
                new MessageType(new RecordShape(type).toString().hashCode() | Integer.MIN_VALUE, bytes, type.getName());
    }

    static RecordPacker of(Class<? extends Record> type) {
        return PACKERS.get(type);
    }

    byte[] encode(List<? extends Record> records) {
        if ((long) records.size() * bytes > Messenger.MAX_ELEMENTS) {
            throw new IllegalArgumentException(
                    records.size() + " records of " + bytes + " bytes exceed a message's 2 GiB; send them in parts");
        }
        byte[] packed = new byte[records.size() * bytes];
        ByteBuffer out = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
        try {
            for (Record value : records) {
                writer.invokeExact(out, value);
            }
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
        return packed;
    }

    <R> List<R> decode(Class<R> type, byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
        List<R> records = new ArrayList<>(packed.length / bytes);
        try {
            while (in.hasRemaining()) {
                records.add(type.cast((Record) reader.invokeExact(in)));
            }
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
        return records;
    }

    private static Format recordFormat(Class<?> type, List<Class<?>> enclosing) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null || components.length == 0 || enclosing.contains(type)) {
            String place =
                    enclosing.isEmpty() ? "" : " inside " + enclosing.getLast().getName();
            throw new IllegalArgumentException(type.getTypeName() + " cannot be sent" + place
                    + ": a record needs one or more components, each a primitive or another such record");
        }
        List<Class<?>> path = new ArrayList<>(enclosing);
        path.add(type);
        RecordShape shape = new RecordShape(type);
        MethodHandle nullCheck = lookup().findStatic(
                        RecordPacker.class, "checkNotNull", methodType(void.class, Class.class, Object.class));
        MethodHandle writer =
                dropArguments(nullCheck.bindTo(type).asType(methodType(void.class, type)), 0, ByteBuffer.class);
        MethodHandle[] readers = new MethodHandle[components.length];
        int bytes = 0;
        for (int i = 0; i < components.length; i++) {
            Class<?> component = components[i].getType();
            Format part = component.isPrimitive() ? primitiveFormat(component) : recordFormat(component, path);
            // A fold runs its second handle first, so each component is written after those before it.
            writer = foldArguments(filterArguments(part.writer, 1, shape.getter(i)), writer);
            readers[i] = part.reader;
            bytes += part.bytes;
        }
        // The readers run from left to right, all on the one buffer.
        MethodHandle reader = filterArguments(shape.maker(), 0, readers);
        return new Format(
                bytes, writer, permuteArguments(reader, methodType(type, ByteBuffer.class), new int[readers.length]));
    }

    /** A boolean is stored as a byte that holds 0 or 1. */
    private static Format primitiveFormat(Class<?> type) throws ReflectiveOperationException {
        Class<?> stored = type == boolean.class ? byte.class : type;
        Accessor accessor = requireNonNull(ACCESSORS.get(stored));
        MethodHandle put =
                lookup().findVirtual(ByteBuffer.class, "put" + accessor.suffix, methodType(ByteBuffer.class, stored));
        MethodHandle get = lookup().findVirtual(ByteBuffer.class, "get" + accessor.suffix, methodType(stored));
        if (type == boolean.class) {
            get = filterReturnValue(get, lookup().findStatic(RecordPacker.class, "isTrue", methodType(type, stored)));
        }
        return new Format(
                accessor.bytes, explicitCastArguments(put, methodType(void.class, ByteBuffer.class, type)), get);
    }

    @SuppressWarnings("UnusedMethod") // Called through a method handle.
    private static boolean isTrue(byte stored) {
        return stored != 0;
    }

    @SuppressWarnings("UnusedMethod") // Called through a method handle.
    private static void checkNotNull(Class<?> type, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("a null " + type.getName() + " cannot be sent");
        }
    }

    /** The handles throw no checked exception. */
    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }
}
