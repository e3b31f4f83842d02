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
 * receives them. The codecs of this interface are thread-safe.
 *
 * <p>A collective throws if its members use different codecs. Codecs that a program implements are compared by their
 * class. Use {@link #named} to have their parameters compared too, or to let codecs of different classes work together.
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
     * Returns the codec of a record class, of a sealed interface, or of any other type that a component may have. A
     * component may be null, and its type is one of these:
     *
     * <ul>
     *   <li>a primitive or its wrapper, {@code String} or an enum;
     *   <li>{@code BigInteger}, {@code BigDecimal}, {@code UUID}, {@code OptionalInt}, {@code OptionalLong} or {@code
     *       OptionalDouble};
     *   <li>a date, time, duration, period, zone or offset of the package {@code java.time};
     *   <li>a record, which may be generic or recursive;
     *   <li>a sealed interface that permits records, enums and other such interfaces;
     *   <li>an array, {@code Optional}, {@code List}, {@code Set} or {@code Map} of these.
     * </ul>
     *
     * <p>{@link #using} adds other classes. In a named module a record's package must be open to {@code io.jshmem}.
     *
     * <p>A record arrives equal to what was sent, or is rejected with an exception. Its fields are sent, whatever its
     * accessors return, and the copy is made by the canonical constructor, which must keep the values that it is given.
     * A sorted set or map must have the natural order, its reverse or {@link String#CASE_INSENSITIVE_ORDER}. A
     * {@code ZonedDateTime} is rejected by a PE whose time-zone rules give it another offset.
     *
     * @throws IllegalArgumentException if a component is of any other type
     */
    static <R> Codec<R> ofRecord(Class<R> type) {
        return CodecRegistry.EMPTY.ofRecord(type);
    }

    /**
     * As {@link #ofRecord(Class)}, for a type with type arguments.
     *
     * @throws IllegalArgumentException if a component is of an unsupported type, or its type is still a variable
     */
    static <R> Codec<R> ofRecord(TypeToken<R> type) {
        return CodecRegistry.EMPTY.ofRecord(type);
    }

    /** Returns a registry that derives the codecs of records, and uses this codec {@linkplain CodecRegistry#using for one class}. */
    static <T> CodecRegistry using(Class<T> type, Codec<T> codec) {
        return CodecRegistry.EMPTY.using(type, codec);
    }

    /**
     * Returns a codec that encodes with the given one, and that members compare by this name alone. Give two codecs the
     * same name only if each can read what the other writes.
     */
    static <T> Codec<T> named(String name, Codec<T> codec) {
        return Codecs.named(name, codec);
    }

    /** Returns the codec of lists, which are decoded as new {@code ArrayList}s. */
    static <E> Codec<List<E>> listOf(Codec<E> elements) {
        return CollectionCodec.ofLists(Codecs.asBuiltin(elements));
    }

    /**
     * Returns the codec of maps, which are decoded as new {@code LinkedHashMap}s in the sender's order. A sorted map
     * must have the natural order, its reverse or {@link String#CASE_INSENSITIVE_ORDER}. In the last case, or
     * if it has {@code BigDecimal} keys, it is decoded as a {@code TreeMap}.
     */
    static <K, V> Codec<Map<K, V>> mapOf(Codec<K> keys, Codec<V> values) {
        return CollectionCodec.ofMaps(Codecs.asBuiltin(keys), Codecs.asBuiltin(values));
    }
}
