package io.jshmem;

import io.jshmem.spi.Memory;
import java.time.Duration;
import java.util.Objects;

/** A symmetric array of {@code short}, for C's 16-bit integers. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricShortArray extends WaitableArray<SymmetricShortArray, short[]> {
    SymmetricShortArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.SHORT, block, offset, length, context);
    }

    @Override
    SymmetricShortArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricShortArray(block, offset, length, context);
    }

    @Override
    public short[] newArray(int length) {
        return new short[length];
    }

    @Override
    public int lengthOf(short[] array) {
        return array.length;
    }

    @Override
    long elementOf(short[] array, int index) {
        return array[index];
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalShorts local() {
        return (LocalShorts) localView(LocalShorts::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public short getLocal(long index) {
        return (short) read(index, Short.BYTES);
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, short value) {
        Memory.store(heap, at(index, Short.BYTES), Short.BYTES, value);
    }

    /** Sets every element of this PE's copy. */
    public void fill(short value) {
        fillBits(value);
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public short get(long index, int pe) {
        return (short) core.load(at(index, Short.BYTES), Short.BYTES, pe);
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, short value, int pe) {
        core.store(at(index, Short.BYTES), Short.BYTES, value, pe);
    }

    /** Waits until an element of this PE's copy meets the comparison, and returns the value that did. */
    public short waitUntil(long index, Cmp cmp, short value) {
        return (short) await(at(index, Short.BYTES), Short.BYTES, cmp, value, null);
    }

    /** Waits with a time limit, at which it throws {@link ShmemTimeoutException}. */
    public short waitUntil(long index, Cmp cmp, short value, Duration limit) {
        return (short) await(at(index, Short.BYTES), Short.BYTES, cmp, value, Objects.requireNonNull(limit));
    }

    /** Tells whether an element of this PE's copy meets the comparison now. */
    public boolean test(long index, Cmp cmp, short value) {
        return testAt(at(index, Short.BYTES), Short.BYTES, cmp, value);
    }
}
