package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.FloatBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricFloatArray}. */
public final class LocalFloats extends LocalView {
    private static final ValueLayout.OfFloat ELEMENT = ValueLayout.JAVA_FLOAT_UNALIGNED;

    private final FloatBuffer buffer;

    LocalFloats(SymmetricFloatArray array) {
        super(array);
        this.buffer = bytes().asFloatBuffer();
    }

    /** Returns an element. */
    public float get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Float.BYTES);
    }

    /** Returns an element. */
    public float get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, float value) {
        memory.set(ELEMENT, checked(index) * Float.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, float value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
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
