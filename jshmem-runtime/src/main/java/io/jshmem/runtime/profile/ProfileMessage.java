package io.jshmem.runtime.profile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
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

    /** Decodes a message, or throws with a message for the user. */
    static ProfileMessage decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        try {
            return in.readBoolean() ? TraceBatch.read(in) : PeStatistics.read(in);
        } catch (EOFException | UTFDataFormatException e) {
            throw malformed("it is cut short, or has invalid text");
        }
    }

    /** Returns the exception for a message that this build cannot have written. */
    static IOException malformed(String cause) {
        return new IOException(
                "its profile cannot be read: " + cause + "; install the same build of jshmem on every host");
    }

    /** Reads a constant by its ordinal. */
    static <T> T readEnum(DataInput in, T[] constants) throws IOException {
        int ordinal = in.readUnsignedByte();
        if (ordinal >= constants.length) {
            throw malformed("it has the unknown kind " + ordinal);
        }
        return constants[ordinal];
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
