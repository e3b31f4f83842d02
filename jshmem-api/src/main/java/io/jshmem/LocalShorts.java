package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricShortArray}. */
public final class LocalShorts extends LocalView {
    private static final ValueLayout.OfShort ELEMENT = ValueLayout.JAVA_SHORT_UNALIGNED;

    LocalShorts(SymmetricShortArray array) {
        super(array);
    }

    /** Returns an element. */
    public short get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Short.BYTES);
    }

    /** Returns an element. */
    public short get(int index) {
        return memory.get(ELEMENT, reading(checked(index)) * Short.BYTES);
    }

    /** Writes an element. */
    public void set(long index, short value) {
        memory.set(ELEMENT, checked(index) * Short.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, short value) {
        memory.set(ELEMENT, checked(index) * Short.BYTES, value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, short value) {
        set(index, (short) (get(index) + value));
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, short value) {
        set(index, (short) (get(index) + value));
    }
}
