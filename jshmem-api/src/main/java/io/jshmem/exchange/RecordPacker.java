package io.jshmem.exchange;

import io.jshmem.spi.MessageType;
import io.jshmem.spi.RecordShape;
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
final class RecordPacker {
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

    private static final ClassValue<RecordPacker> CODECS = new ClassValue<>() {
        @Override
        protected RecordPacker computeValue(Class<?> type) {
            return new RecordPacker(type, List.of());
        }
    };

    final MessageType content;
    private final RecordShape shape;
    private final Field[] fields;
    private final int bytes;

    private RecordPacker(Class<?> type, List<Class<?>> enclosing) {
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
        shape = new RecordShape(type);
        fields = shape.components().stream()
                .map(part -> fieldOf(part.getType(), path))
                .toArray(Field[]::new);
        bytes = Arrays.stream(fields).mapToInt(Field::bytes).sum();
        content = new MessageType(shape.toString().hashCode() | Integer.MIN_VALUE, bytes, type.getName());
    }

    static RecordPacker of(Class<? extends Record> type) {
        return CODECS.get(type);
    }

    byte[] encode(List<? extends Record> records) {
        if ((long) records.size() * bytes > Messenger.MAX_ELEMENTS) {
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
        RecordPacker nested = new RecordPacker(type, enclosing);
        return new Field(nested.bytes, nested::write, nested::read);
    }

    private void write(ByteBuffer out, Object value) {
        if (value == null) {
            throw new IllegalArgumentException("a null " + content.name() + " cannot be sent");
        }
        for (int i = 0; i < fields.length; i++) {
            fields[i].writer.accept(out, shape.component(value, i));
        }
    }

    private Object read(ByteBuffer in) {
        Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] = fields[i].reader.apply(in);
        }
        return shape.make(values);
    }
}
