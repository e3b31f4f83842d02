package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.RecordShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The codec of a record class: its components in order. */
final class RecordCodec<R> implements BuiltinCodec<R> {
    /** The maximum nesting of records in a value. It fits in a thread's default stack. */
    static final int MAX_DEPTH = 1000;

    private final Class<R> type;
    private final RecordShape shape;
    private final List<BuiltinCodec<Object>> components = new ArrayList<>();
    private final String name;

    /** Makes a codec that has no components yet, so that a component may refer to the record's own type. */
    RecordCodec(Class<R> type, RecordShape shape, String name) {
        this.type = type;
        this.shape = shape;
        this.name = name;
    }

    void addComponent(BuiltinCodec<Object> component) {
        components.add(component);
    }

    @Override
    public void write(R value, DataOutput out, int depth) throws IOException {
        requireNonNull(value, () -> "null cannot be encoded as " + type.getName());
        checkDepth(depth);
        if (components.isEmpty()) {
            Codecs.writeFiller(out);
        }
        for (int i = 0; i < components.size(); i++) {
            components.get(i).write(shape.component(value, i), out, depth + 1);
        }
    }

    @Override
    public R read(DataInput in, int depth) throws IOException {
        checkDepth(depth);
        if (components.isEmpty()) {
            Codecs.readFiller(in);
        }
        Object[] values = new Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = components.get(i).read(in, depth + 1);
        }
        return type.cast(shape.make(values));
    }

    @Override
    public String toString() {
        return name;
    }

    private static void checkDepth(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new IllegalArgumentException("it holds itself, or has more than " + MAX_DEPTH
                    + " levels of nested records; send a long chain as a list");
        }
    }
}
