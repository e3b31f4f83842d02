package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A codec of the library's own. Its {@code toString} is equal exactly where the bytes mean the same. Every value takes a
 * byte or more, so that the bytes which are left bound every length.
 */
interface BuiltinCodec<T> extends Codec<T> {
    /** Writes a value that lies inside {@code depth} records. */
    void write(T value, DataOutput out, int depth) throws IOException;

    /** Reads a value that lies inside {@code depth} records. */
    T read(DataInput in, int depth) throws IOException;

    @Override
    default void write(T value, DataOutput out) throws IOException {
        write(requireNonNull(value, () -> "null is no " + this), out, 0);
    }

    @Override
    default T read(DataInput in) throws IOException {
        return read(in, 0);
    }
}
