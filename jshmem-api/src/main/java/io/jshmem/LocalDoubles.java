package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricDoubleArray}. */
public final class LocalDoubles extends LocalView {
    private static final ValueLayout.OfDouble ELEMENT = ValueLayout.JAVA_DOUBLE_UNALIGNED;

    LocalDoubles(SymmetricDoubleArray array) {
        super(array);
    }

    /** Returns an element. */
    public double get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Double.BYTES);
    }

    /** Returns an element. */
    public double get(int index) {
        return memory.get(ELEMENT, reading(checked(index)) * Double.BYTES);
    }

    /** Writes an element. */
    public void set(long index, double value) {
        memory.set(ELEMENT, checked(index) * Double.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, double value) {
        memory.set(ELEMENT, checked(index) * Double.BYTES, value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, double value) {
        set(index, get(index) + value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, double value) {
        set(index, get(index) + value);
    }
}
