package io.jshmem.spi;

import io.jshmem.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The type of a message's elements.
 *
 * @param code what travels with the message: an index of {@link #PLAIN}, or a record type's negative fingerprint
 * @param width the bytes of an element or of a record
 */
public record MessageType(int code, int width, String name) {
    public static final MessageType RAW = new MessageType(0, 1, "raw bytes");
    public static final MessageType BYTES = new MessageType(1, 1, "bytes");
    public static final MessageType SHORTS = new MessageType(2, 2, "shorts");
    public static final MessageType INTS = new MessageType(3, 4, "ints");
    public static final MessageType LONGS = new MessageType(4, 8, "longs");
    public static final MessageType FLOATS = new MessageType(5, 4, "floats");
    public static final MessageType DOUBLES = new MessageType(6, 8, "doubles");
    public static final List<MessageType> PLAIN = List.of(RAW, BYTES, SHORTS, INTS, LONGS, FLOATS, DOUBLES);

    public static MessageType of(ElementType type) {
        return PLAIN.get(1 + type.ordinal());
    }

    public boolean isRecords() {
        return code < 0;
    }

    public boolean isRaw() {
        return code == 0;
    }

    /** Returns the size of the unit of lengths. Records are counted in bytes unless a program asks otherwise. */
    public int unit() {
        return isRecords() ? 1 : width;
    }

    /** Tells whether {@code bytes} of another type can be stored as this one. */
    public boolean accepts(MessageType other, long bytes) {
        return (isRaw() || other.isRaw() || code == other.code) && (bytes & (unit() - 1)) == 0;
    }

    /** Returns a new Java array of this type. */
    public MemorySegment allocate(long bytes) {
        int length = Math.toIntExact(bytes / unit());
        return switch (code) {
            case 2 -> MemorySegment.ofArray(new short[length]);
            case 3 -> MemorySegment.ofArray(new int[length]);
            case 4 -> MemorySegment.ofArray(new long[length]);
            case 5 -> MemorySegment.ofArray(new float[length]);
            case 6 -> MemorySegment.ofArray(new double[length]);
            default -> MemorySegment.ofArray(new byte[length]);
        };
    }

    /** Returns text such as {@code 3 longs}. */
    public String describe(long bytes) {
        if (!isRecords()) {
            return bytes / width + " " + name;
        }
        return bytes % width == 0
                ? bytes / width + " records of " + name + " (" + bytes + " bytes)"
                : bytes + " bytes of records of " + name;
    }
}
