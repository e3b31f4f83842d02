package io.jshmem.exchange;

import io.jshmem.SymmetricArray;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Local memory to send from or receive into, and the type of its elements. A payload is a view: making one copies
 * nothing, except from records.
 *
 * <p>The type travels with a message, and reading a payload as another type throws {@link IllegalStateException}. A
 * payload made from a segment is raw bytes, which match every type.
 *
 * <p>{@link #longs} and the similar methods return the backing array itself if the payload covers all of an array of
 * that type, and otherwise a copy. A received payload is backed by the receiver's buffer or by a new array, and never
 * by the sender's array, even when a PE sends to itself.
 */
public final class Payload {
    /** A blocking receive's result, cached so that an identical receive allocates nothing. */
    record LastReceive(MessageDescriptor descriptor, Message message) {}

    final MessageType content;

    /** Threads may race on it, since its value is immutable. */
    @Nullable
    LastReceive lastReceive;

    private final MemorySegment segment;

    /** The size in bytes of the unit in which lengths and indices are counted. */
    private final int unit;

    /** The symmetric array that the segment is part of, if any. */
    private final @Nullable SymmetricArray<?, ?> owner;

    Payload(MessageType content, MemorySegment segment) {
        this(content, segment, content.unit(), null);
    }

    private Payload(MessageType content, MemorySegment segment, int unit, @Nullable SymmetricArray<?, ?> owner) {
        this.owner = owner;
        this.content = content;
        this.segment = segment;
        this.unit = unit;
    }

    /** Returns a view of an array. */
    public static Payload of(byte[] values) {
        return new Payload(MessageType.BYTES, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(short[] values) {
        return new Payload(MessageType.SHORTS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(int[] values) {
        return new Payload(MessageType.INTS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(long[] values) {
        return new Payload(MessageType.LONGS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(float[] values) {
        return new Payload(MessageType.FLOATS, MemorySegment.ofArray(values));
    }

    /** Returns a view of an array. */
    public static Payload of(double[] values) {
        return new Payload(MessageType.DOUBLES, MemorySegment.ofArray(values));
    }

    /** Returns a view of a segment, as raw bytes. */
    public static Payload of(MemorySegment bytes) {
        return new Payload(MessageType.RAW, Objects.requireNonNull(bytes));
    }

    /** Returns a view of this PE's copy of a symmetric array. See also {@link Messenger#expose}. */
    public static Payload of(SymmetricArray<?, ?> array) {
        MessageType content = MessageType.of(array.elementType());
        return new Payload(content, array.localSegment(), content.unit(), array);
    }

    /**
     * Returns a packed copy of records. The elements of the payload are their bytes; see {@link #byRecord}.
     *
     * @throws IllegalArgumentException unless every component is a primitive or such a record
     */
    public static <R extends Record> Payload ofRecords(Class<R> type, List<R> records) {
        RecordPacker packer = RecordPacker.of(type);
        return new Payload(packer.content, MemorySegment.ofArray(packer.encode(records)));
    }

    /**
     * Returns zeroed memory to receive {@code count} records into. It is counted {@linkplain #byRecord by record}.
     *
     * @throws IllegalArgumentException as {@link #ofRecords} does, or if the count is negative or needs 2 GiB or more
     */
    public static Payload forRecords(Class<? extends Record> type, int count) {
        MessageType content = RecordPacker.of(type).content;
        if (count < 0 || (long) count * content.width() > Messenger.MAX_ELEMENTS) {
            throw new IllegalArgumentException("a payload holds 0 to " + Messenger.MAX_ELEMENTS / content.width()
                    + " records of " + type.getName() + ", not " + count);
        }
        return new Payload(content, content.allocate((long) count * content.width())).byRecord();
    }

    /**
     * Returns a view of packed records whose elements are the records. Its length, its slices, and the counts and
     * displacements of a scatter or gather on it are in records.
     *
     * @throws IllegalStateException unless the payload holds whole records
     */
    public Payload byRecord() {
        if (!content.isRecords() || byteSize() % content.width() != 0) {
            throw new IllegalStateException("the payload holds " + this + ", not whole records");
        }
        return new Payload(content, segment, content.width(), owner);
    }

    /** Returns the number of elements. */
    public long length() {
        return segment.byteSize() / unit;
    }

    /** Returns the size in bytes. */
    public long byteSize() {
        return segment.byteSize();
    }

    /** Returns a view of {@code length} elements from {@code from}. */
    public Payload slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, length());
        return new Payload(content, segment.asSlice(from * unit, length * unit), unit, owner);
    }

    /** Returns the memory, in the machine's byte order. */
    public MemorySegment segment() {
        if (owner != null) {
            // It throws if the array has been freed.
            ApiAccess.API.offset(owner);
        }
        return segment;
    }

    /** Returns the elements as bytes. */
    public byte[] bytes() {
        return array(MessageType.BYTES, byte[].class);
    }

    /** Returns the elements as shorts. */
    public short[] shorts() {
        return array(MessageType.SHORTS, short[].class);
    }

    /** Returns the elements as ints. */
    public int[] ints() {
        return array(MessageType.INTS, int[].class);
    }

    /** Returns the elements as longs. */
    public long[] longs() {
        return array(MessageType.LONGS, long[].class);
    }

    /** Returns the elements as floats. */
    public float[] floats() {
        return array(MessageType.FLOATS, float[].class);
    }

    /** Returns the elements as doubles. */
    public double[] doubles() {
        return array(MessageType.DOUBLES, double[].class);
    }

    /** Returns the records that {@link #ofRecords} packed, made with their canonical constructor. */
    public <R extends Record> List<R> records(Class<R> type) {
        RecordPacker packer = RecordPacker.of(type);
        if (!packer.content.accepts(content, 0) || byteSize() % packer.content.width() != 0) {
            throw new IllegalStateException("the payload holds " + this + ", not whole records of " + type.getName());
        }
        return packer.decode(type, segment().toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public String toString() {
        return content.describe(byteSize());
    }

    /** Returns the part of this buffer that a message of this size has filled. */
    Payload filledWith(long bytes) {
        return bytes == byteSize()
                ? this
                : new Payload(content, segment.asSlice(0, bytes), bytes % unit == 0 ? unit : 1, owner);
    }

    private <T> T array(MessageType wanted, Class<T> type) {
        if (!wanted.accepts(content, byteSize())) {
            throw new IllegalStateException("the payload holds " + this + ", not " + wanted.name());
        }
        Object base = segment.heapBase().orElse(null);
        if (type.isInstance(base) && Array.getLength(base) == byteSize() / wanted.width()) {
            return type.cast(base);
        }
        return type.cast(
                wanted.allocate(byteSize()).copyFrom(segment()).heapBase().orElseThrow());
    }
}
