package io.jshmem.runtime.profile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** What a PE sends to the collector of its job's profile. */
public sealed interface ProfileMessage permits PeStatistics, TraceBatch {
    /** Reads one element of a list. */
    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    void write(DataOutput out) throws IOException;

    default byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeBoolean(this instanceof TraceBatch);
            write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static ProfileMessage decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        return in.readBoolean() ? TraceBatch.read(in) : PeStatistics.read(in);
    }

    static void writeLongs(DataOutput out, long... values) throws IOException {
        for (long value : values) {
            out.writeLong(value);
        }
    }

    /** Reads a count, and so many elements. */
    static <T> List<T> readList(DataInput in, Reader<T> reader) throws IOException {
        List<T> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(reader.read(in));
        }
        return list;
    }
}
