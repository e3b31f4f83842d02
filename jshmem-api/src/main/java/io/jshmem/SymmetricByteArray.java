package io.jshmem;

import io.jshmem.spi.Memory;

/** A symmetric array of {@code byte}, for C's chars, int8 and uint8, and the {@code mem} routines. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricByteArray extends SymmetricArray<SymmetricByteArray, byte[]> {
    SymmetricByteArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.BYTE, block, offset, length, context);
    }

    @Override
    SymmetricByteArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricByteArray(block, offset, length, context);
    }

    @Override
    public byte[] newArray(int length) {
        return new byte[length];
    }

    @Override
    public int lengthOf(byte[] array) {
        return array.length;
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalBytes local() {
        return (LocalBytes) localView(LocalBytes::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public byte getLocal(long index) {
        return (byte) read(index, Byte.BYTES);
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, byte value) {
        Memory.store(heap, at(index, Byte.BYTES), Byte.BYTES, value);
    }

    /** Sets every element of this PE's copy. */
    public void fill(byte value) {
        fillBits(value);
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public byte get(long index, int pe) {
        return (byte) core.load(at(index, Byte.BYTES), Byte.BYTES, pe);
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, byte value, int pe) {
        core.store(at(index, Byte.BYTES), Byte.BYTES, value, pe);
    }
}
