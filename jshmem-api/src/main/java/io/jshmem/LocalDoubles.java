package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.DoubleBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricDoubleArray}. */
public final class LocalDoubles extends LocalView {
    private static final ValueLayout.OfDouble ELEMENT = ValueLayout.JAVA_DOUBLE_UNALIGNED;

    private final DoubleBuffer buffer;

    LocalDoubles(SymmetricDoubleArray array) {
        super(array);
        this.buffer = bytes().asDoubleBuffer();
    }

    /** Returns an element. */
    public double get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Double.BYTES);
    }

    /** Returns an element. */
    public double get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, double value) {
        memory.set(ELEMENT, checked(index) * Double.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, double value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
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
