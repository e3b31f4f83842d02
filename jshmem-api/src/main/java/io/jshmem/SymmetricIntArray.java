package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.time.Duration;
import java.util.Objects;

/** A symmetric array of {@code int}, for C's 32-bit integers. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricIntArray extends WaitableArray<SymmetricIntArray, int[]> {
    SymmetricIntArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.INT, block, offset, length, context);
    }

    @Override
    SymmetricIntArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricIntArray(block, offset, length, context);
    }

    @Override
    public int[] newArray(int length) {
        return new int[length];
    }

    @Override
    public int lengthOf(int[] array) {
        return array.length;
    }

    @Override
    long elementOf(int[] array, int index) {
        return array[index];
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalInts local() {
        return (LocalInts) localView(LocalInts::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public int getLocal(long index) {
        return (int) read(index, Integer.BYTES);
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, int value) {
        Memory.store(heap, at(index, Integer.BYTES), Integer.BYTES, value);
    }

    /** Sets every element of this PE's copy. */
    public void fill(int value) {
        fillBits(value);
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public int get(long index, int pe) {
        return (int) core.load(at(index, Integer.BYTES), Integer.BYTES, pe);
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, int value, int pe) {
        core.store(at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Writes an element atomically. It has taken effect after the next quiet. */
    public void atomicSet(long index, int value, int pe) {
        core.post(AtomicOp.SWAP, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Adds to an element atomically. It has taken effect after the next quiet. */
    public void atomicAdd(long index, int value, int pe) {
        core.post(AtomicOp.ADD, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Adds one to an element atomically. It has taken effect after the next quiet. */
    public void atomicInc(long index, int pe) {
        core.post(AtomicOp.ADD, at(index, Integer.BYTES), Integer.BYTES, 1, pe);
    }

    /** Applies bitwise and atomically. It has taken effect after the next quiet. */
    public void atomicAnd(long index, int value, int pe) {
        core.post(AtomicOp.AND, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Applies bitwise or atomically. It has taken effect after the next quiet. */
    public void atomicOr(long index, int value, int pe) {
        core.post(AtomicOp.OR, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Applies bitwise exclusive or atomically. It has taken effect after the next quiet. */
    public void atomicXor(long index, int value, int pe) {
        core.post(AtomicOp.XOR, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** Keeps the lesser of an element and {@code value}, atomically. It has taken effect after the next quiet. */
    public void atomicMin(long index, int value, int pe) {
        core.post(AtomicOp.MIN, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** As {@link #atomicMin}, and returns the old value. */
    public int atomicFetchMin(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.MIN, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Keeps the greater of an element and {@code value}, atomically. It has taken effect after the next quiet. */
    public void atomicMax(long index, int value, int pe) {
        core.post(AtomicOp.MAX, at(index, Integer.BYTES), Integer.BYTES, value, pe);
    }

    /** As {@link #atomicMax}, and returns the old value. */
    public int atomicFetchMax(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.MAX, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /**
     * Combines {@code values[i]} into element {@code indices[i]} on {@code pe}, atomically for each element, repeated
     * indices included. Unlike that of a range, this accumulate is atomic with respect to the scalar atomics too.
     * On return both arrays may be reused; all has taken effect after the next quiet. It throws as
     * {@link #putIndexed} does, and {@link IllegalArgumentException} for an operator that does not suit one element.
     */
    public void accumulate(ReduceOp op, long[] indices, int[] values, int pe) {
        accumulateAny(op, indices, values, pe);
    }

    /** Reads an element atomically. */
    public int atomicFetch(long index, int pe) {
        return (int) core.atomic(AtomicOp.FETCH, at(index, Integer.BYTES), Integer.BYTES, 0, 0, pe);
    }

    /** Writes an element atomically and returns the old value. */
    public int atomicSwap(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.SWAP, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Adds to an element atomically and returns the old value. */
    public int atomicFetchAdd(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.ADD, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Writes {@code value} if the element equals {@code expected}; returns the old value either way. */
    public int atomicCompareSwap(long index, int expected, int value, int pe) {
        return (int) core.atomic(AtomicOp.COMPARE_SWAP, at(index, Integer.BYTES), Integer.BYTES, value, expected, pe);
    }

    /** Adds one atomically and returns the old value. */
    public int atomicFetchInc(long index, int pe) {
        return (int) core.atomic(AtomicOp.ADD, at(index, Integer.BYTES), Integer.BYTES, 1, 0, pe);
    }

    /** Applies bitwise and atomically and returns the old value. */
    public int atomicFetchAnd(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.AND, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Applies bitwise or atomically and returns the old value. */
    public int atomicFetchOr(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.OR, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public int atomicFetchXor(long index, int value, int pe) {
        return (int) core.atomic(AtomicOp.XOR, at(index, Integer.BYTES), Integer.BYTES, value, 0, pe);
    }

    /** Starts {@link #atomicFetch}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchNbi(long index, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FETCH, index, 0, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicSwapNbi(long index, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.SWAP, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAdd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAddNbi(long index, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.ADD, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicCompareSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicCompareSwapNbi(long index, int expected, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.COMPARE_SWAP, index, value, expected, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchInc}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchIncNbi(long index, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.ADD, index, 1, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAnd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAndNbi(long index, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.AND, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchOr}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchOrNbi(long index, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.OR, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchXor}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchXorNbi(long index, int value, int[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.XOR, index, value, 0, fetched, at, pe);
    }

    /** Waits until an element of this PE's copy meets the comparison, and returns the value that did. */
    public int waitUntil(long index, Cmp cmp, int value) {
        return (int) await(at(index, Integer.BYTES), Integer.BYTES, cmp, value, null);
    }

    /** Waits with a time limit, at which it throws {@link ShmemTimeoutException}. */
    public int waitUntil(long index, Cmp cmp, int value, Duration limit) {
        return (int) await(at(index, Integer.BYTES), Integer.BYTES, cmp, value, Objects.requireNonNull(limit));
    }

    /** Tells whether an element of this PE's copy meets the comparison now. */
    public boolean test(long index, Cmp cmp, int value) {
        return testAt(at(index, Integer.BYTES), Integer.BYTES, cmp, value);
    }
}
