package io.jshmem;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Encodes and decodes the values of one type, so that PEs can send them to each other. {@link #read} must consume
 * exactly the bytes that {@link #write} produced.
 *
 * <pre>{@code
 * Codec<Map<String, Long>> counts = Codec.mapOf(Codec.STRING, Codec.LONG);
 * Codec<Job> jobs = Codec.ofRecord(Job.class);
 * }</pre>
 *
 * <p>A value must not be null, must encode to less than 2 GiB, and may nest records at most 1,000 deep. Bytes that do
 * not decode, and a value that cannot be encoded, throw {@link IllegalArgumentException} from the call that sends or
 * receives them. The codecs of this interface are thread-safe. A collective throws if its members use different codecs;
 * codecs that a program implements are compared by class.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
    /** Strings of any length and any characters. */
    Codec<String> STRING = Codecs.strings();

    /** Longs. */
    Codec<Long> LONG = Codecs.of("long", (out, value) -> out.writeLong(value), DataInput::readLong);

    /** Ints. */
    Codec<Integer> INT = Codecs.of("int", (out, value) -> out.writeInt(value), DataInput::readInt);

    /** Doubles, with all their bits. */
    Codec<Double> DOUBLE = Codecs.of(
            "double",
            (out, value) -> out.writeLong(Double.doubleToRawLongBits(value)),
            in -> Double.longBitsToDouble(in.readLong()));

    /** Arrays of booleans. */
    Codec<boolean[]> BOOLEAN_ARRAY = ArrayCodec.of(boolean[].class, 1);

    /** Arrays of bytes. */
    Codec<byte[]> BYTE_ARRAY = ArrayCodec.of(byte[].class, Byte.BYTES);

    /** Arrays of chars. */
    Codec<char[]> CHAR_ARRAY = ArrayCodec.of(char[].class, Character.BYTES);

    /** Arrays of shorts. */
    Codec<short[]> SHORT_ARRAY = ArrayCodec.of(short[].class, Short.BYTES);

    /** Arrays of ints. */
    Codec<int[]> INT_ARRAY = ArrayCodec.of(int[].class, Integer.BYTES);

    /** Arrays of longs. */
    Codec<long[]> LONG_ARRAY = ArrayCodec.of(long[].class, Long.BYTES);

    /** Arrays of floats. */
    Codec<float[]> FLOAT_ARRAY = ArrayCodec.of(float[].class, Float.BYTES);

    /** Arrays of doubles. */
    Codec<double[]> DOUBLE_ARRAY = ArrayCodec.of(double[].class, Double.BYTES);

    /**
     * Writes a value.
     *
     * @throws IOException if {@code out} does
     */
    void write(T value, DataOutput out) throws IOException;

    /**
     * Reads a value.
     *
     * @throws IOException if the bytes end early, or do not encode a value of this type
     */
    T read(DataInput in) throws IOException;

    /**
     * Returns the codec of a record class. A component may be a primitive or its wrapper, a string, an enum, such a record
     * (also a generic one), a sealed interface of records and enums, or an array, {@code List}, {@code Set} or {@code Map}
     * of these, and may be null. In a named module the record's package must be open to {@code io.jshmem}.
     *
     * <p>A record arrives equal to what was sent, or is rejected with an exception. Its fields are sent, whatever its
     * accessors return, and the copy is made by the canonical constructor, which must keep the values that it is given.
     * A sorted set or map must have the natural order, its reverse or {@link String#CASE_INSENSITIVE_ORDER}.
     *
     * @throws IllegalArgumentException if a component is of any other type
     */
    static <R extends Record> Codec<R> ofRecord(Class<R> type) {
        return RecordCodec.of(type);
    }

    /** Returns the codec of lists, which are decoded as new {@code ArrayList}s. */
    static <E> Codec<List<E>> listOf(Codec<E> elements) {
        return CollectionCodec.ofLists(Codecs.asBuiltin(elements));
    }

    /**
     * Returns the codec of maps, which are decoded as new {@code LinkedHashMap}s in the sender's order. A sorted map
     * must have the natural order, its reverse or {@link String#CASE_INSENSITIVE_ORDER}, and in the last case is
     * decoded as a {@code TreeMap}.
     */
    static <K, V> Codec<Map<K, V>> mapOf(Codec<K> keys, Codec<V> values) {
        return CollectionCodec.ofMaps(Codecs.asBuiltin(keys), Codecs.asBuiltin(values));
    }
}
