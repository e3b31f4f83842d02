package io.jshmem;

import java.lang.foreign.ValueLayout;

/** A {@linkplain LocalView local view} of a {@link SymmetricByteArray}. */
public final class LocalBytes extends LocalView {
    private static final ValueLayout.OfByte ELEMENT = ValueLayout.JAVA_BYTE;

    LocalBytes(SymmetricByteArray array) {
        super(array);
    }

    /** Returns an element. */
    public byte get(long index) {
        return memory.get(ELEMENT, reading(checked(index)));
    }

    /** Returns an element. */
    public byte get(int index) {
        return memory.get(ELEMENT, reading(checked(index)));
    }

    /** Writes an element. */
    public void set(long index, byte value) {
        memory.set(ELEMENT, checked(index), value);
    }

    /** Writes an element. */
    public void set(int index, byte value) {
        memory.set(ELEMENT, checked(index), value);
    }

    /** Adds to an element. This is not atomic. */
    public void add(long index, byte value) {
        set(index, (byte) (get(index) + value));
    }

    /** Adds to an element. This is not atomic. */
    public void add(int index, byte value) {
        set(index, (byte) (get(index) + value));
    }
}
