package io.jshmem;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/** The codec of an {@code Optional}: whether it has a value, and then that value. */
record OptionalCodec<T>(BuiltinCodec<T> values) implements BuiltinCodec<Optional<T>> {
    @Override
    public void write(Optional<T> optional, DataOutput out, int depth) throws IOException {
        out.writeBoolean(optional.isPresent());
        if (optional.isPresent()) {
            values.write(optional.get(), out, depth);
        }
    }

    @Override
    public Optional<T> read(DataInput in, int depth) throws IOException {
        return in.readBoolean() ? Optional.of(values.read(in, depth)) : Optional.empty();
    }

    @Override
    public String toString() {
        return "Optional<" + values + ">";
    }
}
