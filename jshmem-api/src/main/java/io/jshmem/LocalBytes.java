package io.jshmem;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/** A {@linkplain LocalView local view} of a {@link SymmetricByteArray}. */
public final class LocalBytes extends LocalView {
    private static final ValueLayout.OfByte ELEMENT = ValueLayout.JAVA_BYTE;

    private final ByteBuffer buffer;

    LocalBytes(SymmetricByteArray array) {
        super(array);
        this.buffer = bytes();
    }

    /** Returns an element. */
    public byte get(long index) {
        return memory.get(ELEMENT, reading(checked(index)));
    }

    /** Returns an element. */
    public byte get(int index) {
        return fitsBuffer ? buffer.get(reading(checked(index))) : get((long) index);
    }

    /** Writes an element. */
    public void set(long index, byte value) {
        memory.set(ELEMENT, checked(index), value);
    }

    /** Writes an element. */
    public void set(int index, byte value) {
        if (fitsBuffer) {
            buffer.put(checked(index), value);
        } else {
            set((long) index, value);
        }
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
