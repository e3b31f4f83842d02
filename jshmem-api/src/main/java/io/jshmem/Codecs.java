package io.jshmem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;

/** The codecs of scalars and strings, and what all codecs share. */
final class Codecs {
    interface Writer<T> {
        void write(DataOutput out, T value) throws IOException;
    }

    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    private record Simple<T>(String name, Writer<T> writer, Reader<T> reader) implements BuiltinCodec<T> {
        @Override
        public void write(T value, DataOutput out, int depth) throws IOException {
            writer.write(out, requireNonNull(value, () -> "null cannot be encoded as " + name));
        }

        @Override
        public T read(DataInput in, int depth) throws IOException {
            return reader.read(in);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** Wraps a program's codec for use in a built-in one. It may write nothing, so a filler precedes each value. */
    private record UserCodec<T>(Codec<T> codec, String format) implements BuiltinCodec<T> {
        @Override
        public void write(T value, DataOutput out, int depth) throws IOException {
            writeFiller(out);
            codec.write(value, out);
        }

        @Override
        public T read(DataInput in, int depth) throws IOException {
            readFiller(in);
            return codec.read(in);
        }

        @Override
        public String toString() {
            return format;
        }
    }

    private Codecs() {}

    static <T> BuiltinCodec<T> of(String name, Writer<T> writer, Reader<T> reader) {
        return new Simple<>(name, writer, reader);
    }

    static <T> BuiltinCodec<T> asBuiltin(Codec<T> codec) {
        return requireNonNull(codec) instanceof BuiltinCodec<T> builtin
                ? builtin
                : new UserCodec<>(codec, format(codec));
    }

    /** Names a codec's encoding. A program's codec is named by its class, unless that class is generated. */
    static String format(Codec<?> codec) {
        Class<?> type = codec.getClass();
        return codec instanceof BuiltinCodec<?>
                ? codec.toString()
                : type.isHidden() || Proxy.isProxyClass(type)
                        ? "the type of a generated codec"
                        : "the type of " + type.getName();
    }

    static <T> BuiltinCodec<T> named(String name, Codec<T> codec) {
        return new UserCodec<>(requireNonNull(codec), "the codec named " + requireNonNull(name));
    }

    /** A string is encoded as Latin-1 if possible, and otherwise as UTF-16, which preserves unpaired surrogates. */
    static Codec<String> strings() {
        return of(
                "String",
                (out, text) -> {
                    boolean latin1 = true;
                    for (int i = 0; i < text.length() && latin1; i++) {
                        latin1 = text.charAt(i) <= 0xFF;
                    }
                    out.writeBoolean(latin1);
                    if (latin1) {
                        Codec.BYTE_ARRAY.write(text.getBytes(ISO_8859_1), out);
                    } else {
                        Codec.CHAR_ARRAY.write(text.toCharArray(), out);
                    }
                },
                in -> in.readBoolean()
                        ? new String(Codec.BYTE_ARRAY.read(in), ISO_8859_1)
                        : new String(Codec.CHAR_ARRAY.read(in)));
    }

    /** Writes the byte that stands for a value which may have no bytes of its own. */
    static void writeFiller(DataOutput out) throws IOException {
        out.writeByte(0);
    }

    static void readFiller(DataInput in) throws IOException {
        try {
            in.readByte();
        } catch (EOFException e) {
            throw new IllegalArgumentException("the bytes hold fewer values than their length says", e);
        }
    }

    /** Writes a length in groups of seven bits, lowest first. */
    static void writeLength(int length, DataOutput out) throws IOException {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.writeByte(rest | 0x80);
        }
        out.writeByte(rest);
    }

    /** Reads an index that {@link #writeLength} wrote, and returns the choice that it stands for. */
    static <T> T readChoice(DataInput in, List<T> choices) throws IOException {
        int index = readLength(in, 0);
        if (index >= choices.size()) {
            throw new IOException("they select alternative " + index + ", but there are only " + choices.size());
        }
        return choices.get(index);
    }

    /** Reads a length, and rejects it if the remaining input is too short for elements of {@code width} bytes. */
    static int readLength(DataInput in, int width) throws IOException {
        long length = 0;
        int group = 0x80;
        for (int shift = 0; group >= 0x80 && shift < Integer.SIZE; shift += 7) {
            group = in.readUnsignedByte();
            length |= (group & 0x7FL) << shift;
        }
        long left = in instanceof CodecMarshal.Input bounded ? bounded.available() : Long.MAX_VALUE;
        if (group >= 0x80 || length > Integer.MAX_VALUE || length * width > left) {
            throw new IOException("the encoded length of " + length + " elements exceeds the input");
        }
        return (int) length;
    }
}
