package io.jshmem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The codecs of scalars, strings and collections. */
final class Codecs {
    /** A codec of the library's own. Its {@code toString} is equal exactly where the bytes mean the same. */
    interface Known<T> extends Codec<T> {}

    interface Writer<T> {
        void write(DataOutput out, T value) throws IOException;
    }

    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    private record Simple<T>(String name, Writer<T> writer, Reader<T> reader) implements Known<T> {
        @Override
        public void write(T value, DataOutput out) throws IOException {
            writer.write(out, requireNonNull(value, () -> "null is no " + name));
        }

        @Override
        public T read(DataInput in) throws IOException {
            return reader.read(in);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private Codecs() {}

    static <T> Codec<T> of(String name, Writer<T> writer, Reader<T> reader) {
        return new Simple<>(name, writer, reader);
    }

    /** Returns what is known of the form of a codec's bytes. */
    static String format(Codec<?> codec) {
        return requireNonNull(codec) instanceof Known<?> ? codec.toString() : "a type with the program's own codec";
    }

    /** A string is a byte a character if all fit, and else its UTF-16, which keeps even a lone surrogate. */
    static Codec<String> strings() {
        return of(
                "String",
                (out, text) -> {
                    boolean narrow = true;
                    for (int i = 0; i < text.length() && narrow; i++) {
                        narrow = text.charAt(i) <= 0xFF;
                    }
                    out.writeBoolean(narrow);
                    if (narrow) {
                        Codec.BYTE_ARRAY.write(text.getBytes(ISO_8859_1), out);
                    } else {
                        Codec.CHAR_ARRAY.write(text.toCharArray(), out);
                    }
                },
                in -> in.readBoolean()
                        ? new String(Codec.BYTE_ARRAY.read(in), ISO_8859_1)
                        : new String(Codec.CHAR_ARRAY.read(in)));
    }

    static <E> Codec<List<E>> lists(Codec<E> elements) {
        return collections("List<" + format(elements) + ">", elements, ArrayList::new);
    }

    static <E, C extends Collection<E>> Codec<C> collections(String name, Codec<E> elements, Supplier<C> factory) {
        return of(
                name,
                (out, collection) -> {
                    writeLength(collection.size(), out);
                    for (E element : collection) {
                        elements.write(element, out);
                    }
                },
                in -> {
                    C collection = factory.get();
                    for (int left = readLength(in, 0); left > 0; left--) {
                        collection.add(elements.read(in));
                    }
                    return collection;
                });
    }

    static <K, V> Codec<Map<K, V>> maps(Codec<K> keys, Codec<V> values) {
        return of(
                "Map<" + format(keys) + ", " + format(values) + ">",
                (out, map) -> {
                    writeLength(map.size(), out);
                    for (Map.Entry<K, V> entry : map.entrySet()) {
                        keys.write(entry.getKey(), out);
                        values.write(entry.getValue(), out);
                    }
                },
                in -> {
                    Map<K, V> map = new LinkedHashMap<>();
                    for (int left = readLength(in, 0); left > 0; left--) {
                        map.put(keys.read(in), values.read(in));
                    }
                    return map;
                });
    }

    /** Writes a length in groups of seven bits, lowest first. */
    static void writeLength(int length, DataOutput out) throws IOException {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.writeByte(rest | 0x80);
        }
        out.writeByte(rest);
    }

    /** Reads a length, and refuses one that the bytes left cannot fill with elements of at least {@code width}. */
    static int readLength(DataInput in, int width) throws IOException {
        long length = 0;
        int group = 0x80;
        for (int shift = 0; group >= 0x80 && shift < Integer.SIZE; shift += 7) {
            group = in.readUnsignedByte();
            length |= (group & 0x7FL) << shift;
        }
        long left = in instanceof CodecMarshal.Input bounded ? bounded.available() : Long.MAX_VALUE;
        if (group >= 0x80 || length > Integer.MAX_VALUE || length * width > left) {
            throw new IOException("they give a length of " + length + " elements, more than they can hold");
        }
        return (int) length;
    }
}
