package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A codec that the library provides. Two have the same {@code toString} exactly if they use the same encoding. Every
 * value takes at least one byte, so that a length can be checked against the bytes that remain.
 */
interface BuiltinCodec<T> extends Codec<T> {
    /** Writes a value that is nested in {@code depth} records. */
    void write(T value, DataOutput out, int depth) throws IOException;

    /** Reads a value that is nested in {@code depth} records. */
    T read(DataInput in, int depth) throws IOException;

    @Override
    default void write(T value, DataOutput out) throws IOException {
        write(requireNonNull(value, () -> "null cannot be encoded as " + this), out, 0);
    }

    @Override
    default T read(DataInput in) throws IOException {
        return read(in, 0);
    }
}
