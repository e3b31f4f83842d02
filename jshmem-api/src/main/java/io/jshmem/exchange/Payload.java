package io.jshmem.exchange;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;

/**
 * Local memory to send from or receive into, and the type of its elements. A payload is a view: making one copies
 * nothing, except from records.
 *
 * <p>The type travels with a message, and reading a payload as another type throws {@link IllegalStateException}. A
 * payload made from a segment is raw bytes, which match every type. {@link #longs} and its like return the array behind
 * the payload where the payload covers all of it, and otherwise a copy.
 */
public final class Payload {
    static final Payload EMPTY = of(MemorySegment.ofArray(new byte[0]));

    final int code;
    final Content content;
    private final MemorySegment segment;

    Payload(int code, MemorySegment segment) {
        this(code, Content.of(code), segment);
    }

    private Payload(Content content, MemorySegment segment) {
        this(content.ordinal(), content, segment);
    }

    private Payload(int code, Content content, MemorySegment segment) {
        this.code = code;
        this.content = content;
        this.segment = segment;
    }

    /** Returns a view of an array. */
    public static Payload of(byte[] values) {
        return new Payload(Content.BYTES, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(short[] values) {
        return new Payload(Content.SHORTS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(int[] values) {
        return new Payload(Content.INTS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(long[] values) {
        return new Payload(Content.LONGS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(float[] values) {
        return new Payload(Content.FLOATS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(double[] values) {
        return new Payload(Content.DOUBLES, MemorySegment.ofArray(values));
    }

    /** Returns a view of a segment, as raw bytes. */
    public static Payload of(MemorySegment bytes) {
        return new Payload(Content.RAW, Objects.requireNonNull(bytes));
    }

    /** Returns a view of this PE's copy of a symmetric array. See also {@link Messenger#expose}. */
    public static Payload of(SymmetricArray<?, ?> array) {
        Content content = switch (array) {
            case SymmetricByteArray _ -> Content.BYTES;
            case SymmetricShortArray _ -> Content.SHORTS;
            case SymmetricIntArray _ -> Content.INTS;
            case SymmetricLongArray _ -> Content.LONGS;
            case SymmetricFloatArray _ -> Content.FLOATS;
            case SymmetricDoubleArray _ -> Content.DOUBLES;
        };
        return new Payload(content, array.localSegment());
    }

    /**
     * Returns a packed copy of records. The elements of the payload are their bytes.
     *
     * @throws IllegalArgumentException unless every component is a primitive or such a record
     */
    public static <R extends Record> Payload ofRecords(Class<R> type, List<R> records) {
        RecordCodec codec = RecordCodec.of(type);
        return new Payload(codec.fingerprint(), MemorySegment.ofArray(codec.encode(records)));
    }

    /** Returns the number of elements. */
    public long length() {
        return segment.byteSize() / content.width;
    }

    /** Returns the size in bytes. */
    public long byteSize() {
        return segment.byteSize();
    }

    /** Returns a view of {@code length} elements from {@code from}. */
    public Payload slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, length());
        return new Payload(code, content, segment.asSlice(from * content.width, length * content.width));
    }

    /** Returns the memory, in the machine's byte order. */
    public MemorySegment segment() {
        return segment;
    }

    /** Returns the elements as bytes. */
    public byte[] bytes() {
        return array(Content.BYTES, byte[].class);
    }

    /** Returns the elements as shorts. */
    public short[] shorts() {
        return array(Content.SHORTS, short[].class);
    }

    /** Returns the elements as ints. */
    public int[] ints() {
        return array(Content.INTS, int[].class);
    }

    /** Returns the elements as longs. */
    public long[] longs() {
        return array(Content.LONGS, long[].class);
    }

    /** Returns the elements as floats. */
    public float[] floats() {
        return array(Content.FLOATS, float[].class);
    }

    /** Returns the elements as doubles. */
    public double[] doubles() {
        return array(Content.DOUBLES, double[].class);
    }

    /** Returns the records that {@link #ofRecords} packed, made with their canonical constructor. */
    public <R extends Record> List<R> records(Class<R> type) {
        RecordCodec codec = RecordCodec.of(type);
        if ((code != codec.fingerprint() && content != Content.RAW) || byteSize() % codec.bytes() != 0) {
            throw new IllegalStateException("the payload holds " + this + ", not whole records of " + type.getName());
        }
        return codec.decode(type, segment.toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public String toString() {
        return length() + (content == Content.RECORDS ? " bytes of " : " ") + content;
    }

    /** Tells whether {@code bytes} of the content {@code otherCode} are whole elements of this payload's type. */
    boolean accepts(int otherCode, long bytes) {
        boolean raw = content == Content.RAW || otherCode == Content.RAW.ordinal();
        return (raw || code == otherCode) && bytes % content.width == 0;
    }

    private <T> T array(Content wanted, Class<T> type) {
        if ((content != wanted && content != Content.RAW) || byteSize() % wanted.width != 0) {
            throw new IllegalStateException("the payload holds " + this + ", not " + wanted);
        }
        Object base = segment.heapBase().orElse(null);
        if (type.isInstance(base) && Array.getLength(base) == byteSize() / wanted.width) {
            return type.cast(base);
        }
        return type.cast(
                wanted.allocate(byteSize()).copyFrom(segment).heapBase().orElseThrow());
    }
}
