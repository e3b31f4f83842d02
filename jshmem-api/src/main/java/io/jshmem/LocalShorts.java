package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.ShortBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricShortArray}. */
public final class LocalShorts extends LocalView {
    private static final ValueLayout.OfShort ELEMENT = ValueLayout.JAVA_SHORT_UNALIGNED;

    private final ShortBuffer buffer;

    LocalShorts(SymmetricShortArray array) {
        super(array);
        this.buffer = bytes().asShortBuffer();
    }

    /** Returns an element. */
    public short get(long index) {
        return memory.get(ELEMENT, reading(checked(index)) * Short.BYTES);
    }

    /** Returns an element. */
    public short get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, short value) {
        memory.set(ELEMENT, checked(index) * Short.BYTES, value);
    }

    /** Writes an element. */
    public void set(int index, short value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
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
