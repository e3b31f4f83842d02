package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricLongArray}. */
public final class LocalLongs extends LocalView {
    private static final ValueLayout.OfLong ELEMENT = ValueLayout.JAVA_LONG_UNALIGNED;

    LocalLongs(SymmetricLongArray array) {
        super(array);
    }

    /** Returns an element. */
    public long get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Long.BYTES);
    }

    /** Returns an element. */
    public long get(int index) {
        return memory.get(ELEMENT, reading(checked(index)) * Long.BYTES);
    }

    /** Writes an element. */
    public void set(long index, long value) {
        memory.set(ELEMENT, checked(index) * Long.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, long value) {
        memory.set(ELEMENT, checked(index) * Long.BYTES, value);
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
