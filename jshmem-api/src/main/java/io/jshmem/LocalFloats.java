package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricFloatArray}. */
public final class LocalFloats extends LocalView {
    private static final ValueLayout.OfFloat ELEMENT = ValueLayout.JAVA_FLOAT_UNALIGNED;

    LocalFloats(SymmetricFloatArray array) {
        super(array);
    }

    /** Returns an element. */
    public float get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Float.BYTES);
    }

    /** Returns an element. */
    public float get(int index) {
        return memory.get(ELEMENT, reading(checked(index)) * Float.BYTES);
    }

    /** Writes an element. */
    public void set(long index, float value) {
        memory.set(ELEMENT, checked(index) * Float.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, float value) {
        memory.set(ELEMENT, checked(index) * Float.BYTES, value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, float value) {
        set(index, get(index) + value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, float value) {
        set(index, get(index) + value);
    }
}
