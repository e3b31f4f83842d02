package io.jshmem;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;

/** A symmetric array of {@code double}, for C's doubles. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricDoubleArray extends SymmetricArray<SymmetricDoubleArray, double[]> {
    SymmetricDoubleArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.DOUBLE, block, offset, length, context);
    }

    @Override
    SymmetricDoubleArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricDoubleArray(block, offset, length, context);
    }

    @Override
    public double[] newArray(int length) {
        return new double[length];
    }

    @Override
    public int lengthOf(double[] array) {
        return array.length;
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalDoubles local() {
        return (LocalDoubles) localView(LocalDoubles::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public double getLocal(long index) {
        return longBitsToDouble(read(index, Double.BYTES));
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, double value) {
        Memory.store(heap, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value));
    }

    /** Sets every element of this PE's copy. */
    public void fill(double value) {
        fillBits(doubleToRawLongBits(value));
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public double get(long index, int pe) {
        return longBitsToDouble(core.load(at(index, Double.BYTES), Double.BYTES, pe));
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, double value, int pe) {
        core.store(at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), pe);
    }

    /** Writes an element atomically. It has taken effect after the next quiet. */
    public void atomicSet(long index, double value, int pe) {
        core.post(AtomicOp.SWAP, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), pe);
    }

    /** Adds to an element atomically. It has taken effect after the next quiet. */
    public void atomicAdd(long index, double value, int pe) {
        core.post(AtomicOp.FLOATING_ADD, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), pe);
    }

    /** Keeps the lesser of an element and {@code value}, as by {@code Math.min}, atomically. It has taken effect after the next quiet. */
    public void atomicMin(long index, double value, int pe) {
        core.post(AtomicOp.FLOATING_MIN, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), pe);
    }

    /** As {@link #atomicMin}, and returns the old value. */
    public double atomicFetchMin(long index, double value, int pe) {
        return fetching(AtomicOp.FLOATING_MIN, index, value, pe);
    }

    /** Keeps the greater of an element and {@code value}, as by {@code Math.max}, atomically. It has taken effect after the next quiet. */
    public void atomicMax(long index, double value, int pe) {
        core.post(AtomicOp.FLOATING_MAX, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), pe);
    }

    /** As {@link #atomicMax}, and returns the old value. */
    public double atomicFetchMax(long index, double value, int pe) {
        return fetching(AtomicOp.FLOATING_MAX, index, value, pe);
    }

    /**
     * Combines {@code values[i]} into element {@code indices[i]} on {@code pe}, atomically for each element, repeated
     * indices included. Unlike that of a range, this accumulate is atomic with respect to the scalar atomics too.
     * On return both arrays may be reused; all has taken effect after the next quiet. It throws as
     * {@link #putIndexed} does, and {@link IllegalArgumentException} for an operator that does not suit one element.
     */
    public void accumulate(ReduceOp op, long[] indices, double[] values, int pe) {
        accumulateAny(op, indices, values, pe);
    }

    /** Reads an element atomically. */
    public double atomicFetch(long index, int pe) {
        return fetching(AtomicOp.FETCH, index, 0, pe);
    }

    /** Writes an element atomically and returns the old value. */
    public double atomicSwap(long index, double value, int pe) {
        return fetching(AtomicOp.SWAP, index, value, pe);
    }

    /** Adds to an element atomically and returns the old value. */
    public double atomicFetchAdd(long index, double value, int pe) {
        return fetching(AtomicOp.FLOATING_ADD, index, value, pe);
    }

    /** Starts {@link #atomicFetch}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchNbi(long index, double[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FETCH, index, 0, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicSwapNbi(long index, double value, double[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.SWAP, index, doubleToRawLongBits(value), 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAdd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAddNbi(long index, double value, double[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FLOATING_ADD, index, doubleToRawLongBits(value), 0, fetched, at, pe);
    }

    private double fetching(AtomicOp op, long index, double value, int pe) {
        return longBitsToDouble(
                core.atomic(op, at(index, Double.BYTES), Double.BYTES, doubleToRawLongBits(value), 0, pe));
    }
}
