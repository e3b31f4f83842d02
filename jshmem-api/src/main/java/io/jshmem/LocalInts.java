package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.IntBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricIntArray}. */
public final class LocalInts extends LocalView {
    private static final ValueLayout.OfInt ELEMENT = ValueLayout.JAVA_INT_UNALIGNED;

    private final IntBuffer buffer;

    LocalInts(SymmetricIntArray array) {
        super(array);
        this.buffer = bytes().asIntBuffer();
    }

    /** Returns an element. */
    public int get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Integer.BYTES);
    }

    /** Returns an element. */
    public int get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, int value) {
        memory.set(ELEMENT, checked(index) * Integer.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, int value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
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
