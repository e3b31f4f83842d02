package io.jshmem.exchange;

import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** What a payload's elements are. The ordinal travels with a message; records travel as a negative fingerprint. */
enum Content {
    RAW(1),
    BYTES(1),
    SHORTS(2),
    INTS(4),
    LONGS(8),
    FLOATS(4),
    DOUBLES(8),
    RECORDS(1);

    final int width;

    Content(int width) {
        this.width = width;
    }

    static Content of(int code) {
        return code < 0 ? RECORDS : values()[code];
    }

    MemorySegment allocate(long bytes) {
        int length = Math.toIntExact(bytes / width);
        return switch (this) {
            case RAW, BYTES, RECORDS -> MemorySegment.ofArray(new byte[length]);
            case SHORTS -> MemorySegment.ofArray(new short[length]);
            case INTS -> MemorySegment.ofArray(new int[length]);
            case LONGS -> MemorySegment.ofArray(new long[length]);
            case FLOATS -> MemorySegment.ofArray(new float[length]);
            case DOUBLES -> MemorySegment.ofArray(new double[length]);
        };
    }

    @Override
    public String toString() {
        return this == RAW ? "raw bytes" : name().toLowerCase(Locale.ROOT);
    }
}
