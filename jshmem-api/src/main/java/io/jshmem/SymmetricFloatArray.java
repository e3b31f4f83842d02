package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;

/** A symmetric array of {@code float}, for C's floats. Bulk transfers are in {@link SymmetricArray}. */
public final class SymmetricFloatArray extends SymmetricArray<SymmetricFloatArray, float[]> {
    SymmetricFloatArray(Allocation block, long offset, long length, Context context) {
        super(ElementType.FLOAT, block, offset, length, context);
    }

    @Override
    SymmetricFloatArray view(Allocation block, long offset, long length, Context context) {
        return new SymmetricFloatArray(block, offset, length, context);
    }

    @Override
    public float[] newArray(int length) {
        return new float[length];
    }

    @Override
    public int lengthOf(float[] array) {
        return array.length;
    }

    /** Returns this PE's copy for plain reads and writes, which in a loop are as fast as those of a Java array. */
    public LocalFloats local() {
        return (LocalFloats) localView(LocalFloats::new);
    }

    /** Reads an element of this PE's copy with acquire order, so a loop may poll it. To compute, use {@link #local}. */
    public float getLocal(long index) {
        return Float.intBitsToFloat((int) read(index, Float.BYTES));
    }

    /** Writes an element of this PE's copy, in a store that the JIT compiler never delays. To compute, use {@link #local}. */
    public void setLocal(long index, float value) {
        Memory.store(heap, at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value));
    }

    /** Sets every element of this PE's copy. */
    public void fill(float value) {
        fillBits(Float.floatToRawIntBits(value));
    }

    /** Reads an element on {@code pe} ({@code shmem_g}). */
    public float get(long index, int pe) {
        return Float.intBitsToFloat((int) core.load(at(index, Float.BYTES), Float.BYTES, pe));
    }

    /** Writes an element on {@code pe} ({@code shmem_p}). It has arrived after the next quiet. */
    public void put(long index, float value, int pe) {
        core.store(at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** Writes an element atomically. It has taken effect after the next quiet. */
    public void atomicSet(long index, float value, int pe) {
        core.post(AtomicOp.SWAP, at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** Adds to an element atomically. It has taken effect after the next quiet. */
    public void atomicAdd(long index, float value, int pe) {
        core.post(AtomicOp.FLOATING_ADD, at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** Keeps the lesser of an element and {@code value}, as by {@code Math.min}, atomically. It has taken effect after the next quiet. */
    public void atomicMin(long index, float value, int pe) {
        core.post(AtomicOp.FLOATING_MIN, at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** As {@link #atomicMin}, and returns the old value. */
    public float atomicFetchMin(long index, float value, int pe) {
        return fetching(AtomicOp.FLOATING_MIN, index, value, pe);
    }

    /** Keeps the greater of an element and {@code value}, as by {@code Math.max}, atomically. It has taken effect after the next quiet. */
    public void atomicMax(long index, float value, int pe) {
        core.post(AtomicOp.FLOATING_MAX, at(index, Float.BYTES), Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** As {@link #atomicMax}, and returns the old value. */
    public float atomicFetchMax(long index, float value, int pe) {
        return fetching(AtomicOp.FLOATING_MAX, index, value, pe);
    }

    /**
     * Combines {@code values[i]} into element {@code indices[i]} on {@code pe}, atomically for each element, repeated
     * indices included. Unlike that of a range, this accumulate is atomic with respect to the scalar atomics too.
     * On return both arrays may be reused; all has taken effect after the next quiet. It throws as
     * {@link #putIndexed} does, and {@link IllegalArgumentException} for an operator that does not suit one element.
     */
    public void accumulate(ReduceOp op, long[] indices, float[] values, int pe) {
        accumulateAny(op, indices, values, pe);
    }

    /** Reads an element atomically. */
    public float atomicFetch(long index, int pe) {
        return fetching(AtomicOp.FETCH, index, 0, pe);
    }

    /** Writes an element atomically and returns the old value. */
    public float atomicSwap(long index, float value, int pe) {
        return fetching(AtomicOp.SWAP, index, value, pe);
    }

    /** Adds to an element atomically and returns the old value. */
    public float atomicFetchAdd(long index, float value, int pe) {
        return fetching(AtomicOp.FLOATING_ADD, index, value, pe);
    }

    /** Starts {@link #atomicFetch}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchNbi(long index, float[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FETCH, index, 0, 0, fetched, at, pe);
    }

    /** Starts {@link #atomicSwap}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicSwapNbi(long index, float value, float[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.SWAP, index, Float.floatToRawIntBits(value), 0, fetched, at, pe);
    }

    /** Starts {@link #atomicFetchAdd}; the result is in {@code fetched[at]} after the next quiet. */
    public void atomicFetchAddNbi(long index, float value, float[] fetched, int at, int pe) {
        atomicNbi(AtomicOp.FLOATING_ADD, index, Float.floatToRawIntBits(value), 0, fetched, at, pe);
    }

    private float fetching(AtomicOp op, long index, float value, int pe) {
        long bits = Float.floatToRawIntBits(value);
        return Float.intBitsToFloat((int) core.atomic(op, at(index, Float.BYTES), Float.BYTES, bits, 0, pe));
    }
}
