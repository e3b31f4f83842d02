package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricIntArray}. */
public final class LocalInts extends LocalView {
    private static final ValueLayout.OfInt ELEMENT = ValueLayout.JAVA_INT_UNALIGNED;

    LocalInts(SymmetricIntArray array) {
        super(array);
    }

    /** Returns an element. */
    public int get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Integer.BYTES);
    }

    /** Returns an element. */
    public int get(int index) {
        return memory.get(ELEMENT, reading(checked(index)) * Integer.BYTES);
    }

    /** Writes an element. */
    public void set(long index, int value) {
        memory.set(ELEMENT, checked(index) * Integer.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, int value) {
        memory.set(ELEMENT, checked(index) * Integer.BYTES, value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, int value) {
        set(index, get(index) + value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, int value) {
        set(index, get(index) + value);
    }
}
