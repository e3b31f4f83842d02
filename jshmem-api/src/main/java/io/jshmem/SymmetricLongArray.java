package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.time.Duration;
import java.util.Objects;

/** A symmetric array of {@code long}, for C's 64-bit integers, size_t and ptrdiff_t. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricLongArray extends WaitableArray<SymmetricLongArray, long[]> {
    SymmetricLongArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.LONG, block, offset, length, context);
    }

    @Override
    SymmetricLongArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricLongArray(block, offset, length, context);
    }

    @Override
    public long[] newArray(int length) {
        return new long[length];
    }

    @Override
    public int lengthOf(long[] array) {
        return array.length;
    }

    @Override
    long elementOf(long[] array, int index) {
        return array[index];
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalLongs local() {
        return (LocalLongs) localView(LocalLongs::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public long getLocal(long index) {
        return read(index, Long.BYTES);
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, long value) {
        Memory.store(heap, at(index, Long.BYTES), Long.BYTES, value);
    }

    /** Sets every element of this PE's copy. */
    public void fill(long value) {
        fillBits(value);
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public long get(long index, int pe) {
        return core.load(at(index, Long.BYTES), Long.BYTES, pe);
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, long value, int pe) {
        core.store(at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Returns an element as a signal, on this view's context. */
    public Signal signal(long index) {
        return new Signal(slice(index, 1));
    }

    /** Writes an element atomically. It has taken effect after the next quiet. */
    public void atomicSet(long index, long value, int pe) {
        core.post(AtomicOp.SWAP, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Adds to an element atomically. It has taken effect after the next quiet. */
    public void atomicAdd(long index, long value, int pe) {
        core.post(AtomicOp.ADD, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Adds one to an element atomically. It has taken effect after the next quiet. */
    public void atomicInc(long index, int pe) {
        core.post(AtomicOp.ADD, at(index, Long.BYTES), Long.BYTES, 1, pe);
    }

    /** Applies bitwise and atomically. It has taken effect after the next quiet. */
    public void atomicAnd(long index, long value, int pe) {
        core.post(AtomicOp.AND, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Applies bitwise or atomically. It has taken effect after the next quiet. */
    public void atomicOr(long index, long value, int pe) {
        core.post(AtomicOp.OR, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Applies bitwise exclusive or atomically. It has taken effect after the next quiet. */
    public void atomicXor(long index, long value, int pe) {
        core.post(AtomicOp.XOR, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** Keeps the lesser of an element and {@code value}, atomically. It has taken effect after the next quiet. */
    public void atomicMin(long index, long value, int pe) {
        core.post(AtomicOp.MIN, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** As {@link #atomicMin}, and returns the old value. */
    public long atomicFetchMin(long index, long value, int pe) {
        return core.atomic(AtomicOp.MIN, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Keeps the greater of an element and {@code value}, atomically. It has taken effect after the next quiet. */
    public void atomicMax(long index, long value, int pe) {
        core.post(AtomicOp.MAX, at(index, Long.BYTES), Long.BYTES, value, pe);
    }

    /** As {@link #atomicMax}, and returns the old value. */
    public long atomicFetchMax(long index, long value, int pe) {
        return core.atomic(AtomicOp.MAX, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /**
     * Combines {@code values[i]} into element {@code indices[i]} on {@code pe}, atomically for each element, repeated
     * indices included. Unlike that of a range, this accumulate is atomic with respect to the scalar atomics too.
     * On return both arrays may be reused; all has taken effect after the next quiet. It throws as
     * {@link #putIndexed} does, and {@link IllegalArgumentException} for an operator that does not suit one element.
     */
    public void accumulate(ReduceOp op, long[] indices, long[] values, int pe) {
        accumulateAny(op, indices, values, pe);
    }

    /** Reads an element atomically. */
    public long atomicFetch(long index, int pe) {
        return core.atomic(AtomicOp.FETCH, at(index, Long.BYTES), Long.BYTES, 0, 0, pe);
    }

    /** Writes an element atomically and returns the old value. */
    public long atomicSwap(long index, long value, int pe) {
        return core.atomic(AtomicOp.SWAP, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Adds to an element atomically and returns the old value. */
    public long atomicFetchAdd(long index, long value, int pe) {
        return core.atomic(AtomicOp.ADD, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Writes {@code value} if the element equals {@code expected}; returns the old value either way. */
    public long atomicCompareSwap(long index, long expected, long value, int pe) {
        return core.atomic(AtomicOp.COMPARE_SWAP, at(index, Long.BYTES), Long.BYTES, value, expected, pe);
    }

    /** Adds one atomically and returns the old value. */
    public long atomicFetchInc(long index, int pe) {
        return core.atomic(AtomicOp.ADD, at(index, Long.BYTES), Long.BYTES, 1, 0, pe);
    }

    /** Applies bitwise and atomically and returns the old value. */
    public long atomicFetchAnd(long index, long value, int pe) {
        return core.atomic(AtomicOp.AND, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Applies bitwise or atomically and returns the old value. */
    public long atomicFetchOr(long index, long value, int pe) {
        return core.atomic(AtomicOp.OR, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public long atomicFetchXor(long index, long value, int pe) {
        return core.atomic(AtomicOp.XOR, at(index, Long.BYTES), Long.BYTES, value, 0, pe);
    }

    /** Starts {@link #atomicFetch}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchNbi(long index, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FETCH, index, 0, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicSwapNbi(long index, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.SWAP, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAdd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAddNbi(long index, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.ADD, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicCompareSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicCompareSwapNbi(long index, long expected, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.COMPARE_SWAP, index, value, expected, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchInc}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchIncNbi(long index, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.ADD, index, 1, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAnd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAndNbi(long index, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.AND, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchOr}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchOrNbi(long index, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.OR, index, value, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchXor}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchXorNbi(long index, long value, long[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.XOR, index, value, 0, fetched, at, pe);
    }

    /** Waits until an element of this PE's copy meets the comparison, and returns the value that did. */
    public long waitUntil(long index, Cmp cmp, long value) {
        return await(at(index, Long.BYTES), Long.BYTES, cmp, value, null);
    }

    /** Waits with a time limit, at which it throws {@link ShmemTimeoutException}. */
    public long waitUntil(long index, Cmp cmp, long value, Duration limit) {
        return await(at(index, Long.BYTES), Long.BYTES, cmp, value, Objects.requireNonNull(limit));
    }

    /** Tells whether an element of this PE's copy meets the comparison now. */
    public boolean test(long index, Cmp cmp, long value) {
        return testAt(at(index, Long.BYTES), Long.BYTES, cmp, value);
    }
}
