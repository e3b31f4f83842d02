package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.LongBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricLongArray}. */
public final class LocalLongs extends LocalView {
    private static final ValueLayout.OfLong ELEMENT = ValueLayout.JAVA_LONG_UNALIGNED;

    private final LongBuffer buffer;

    LocalLongs(SymmetricLongArray array) {
        super(array);
        this.buffer = bytes().asLongBuffer();
    }

    /** Returns an element. */
    public long get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Long.BYTES);
    }

    /** Returns an element. */
    public long get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, long value) {
        memory.set(ELEMENT, checked(index) * Long.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, long value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, long value) {
        set(index, get(index) + value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, long value) {
        set(index, get(index) + value);
    }
}
