package io.jshmem.array;

import io.jshmem.LocalView;
import io.jshmem.SymmetricArray;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/**
 * This PE's block of a distributed array with its ghost cells, for loops that compute on it. Get one from the array's
 * {@code local()}.
 *
 * <p>Indices are global. Ghost cells have the indices just outside the block, such as -1, also across a periodic edge. Reads
 * and writes are plain, as those of a {@link LocalView} are.
 *
 * <p>A cell that this PE does not store throws {@link IndexOutOfBoundsException}, and a wrong number of indices
 * {@link IllegalArgumentException}. Use after the array was freed throws {@link IllegalStateException}.
 */
public abstract sealed class LocalBlock permits LocalDoubleBlock, LocalFloatBlock, LocalLongBlock, LocalIntBlock {
    private final SymmetricArray<?, ?> block;
    private final Box box;
    private final int dimensions;

    // The first three dimensions are in fields, whose loads the JIT compiler can move out of a loop.
    private final long lo0;
    private final long lo1;
    private final long lo2;
    private final long length0;
    private final long length1;
    private final long length2;
    private final long stride0;
    private final long stride1;

    /** The position that the cell with all indices 0 would have. */
    private final long origin;

    LocalBlock(BlockStorage<?, ?> storage) {
        this.block = storage.block;
        this.box = storage.storedBox;
        this.dimensions = box.dimensions();
        long[] lo = Arrays.copyOf(box.lo, 3);
        long[] lengths = Arrays.copyOf(box.lengths(), 3);
        this.lo0 = lo[0];
        this.lo1 = lo[1];
        this.lo2 = lo[2];
        this.length0 = lengths[0];
        this.length1 = lengths[1];
        this.length2 = lengths[2];
        long[] strides = Arrays.copyOf(box.strides(), 2);
        this.stride0 = strides[0];
        this.stride1 = strides[1];
        this.origin = box.positionOf(new long[dimensions]);
    }

    /** Returns the indices of this view: the PE's own cells and its ghost cells. */
    public final Box box() {
        return box;
    }

    /**
     * Returns the cells of {@link #box} in row-major order, without gaps and in the machine's byte order. So the segment starts
     * with a ghost cell, if there are any. Accessing it is not checked after the array is freed.
     */
    public final MemorySegment segment() {
        return block.localSegment();
    }

    /** Returns how many elements apart two cells are in {@link #segment} if their indices differ by 1 in dimension {@code d}. */
    public final long stride(int d) {
        return box.strides()[d];
    }

    @Override
    public final String toString() {
        return "local block " + box;
    }

    final long position(long i) {
        checkDimensions(1);
        check(i, lo0, length0);
        return origin + i;
    }

    final long position(long i, long j) {
        checkDimensions(2);
        check(i, lo0, length0);
        check(j, lo1, length1);
        return i * stride0 + origin + j;
    }

    final long position(long i, long j, long k) {
        checkDimensions(3);
        check(i, lo0, length0);
        check(j, lo1, length1);
        check(k, lo2, length2);
        return i * stride0 + j * stride1 + origin + k;
    }

    final long position(long[] index) {
        checkDimensions(index.length);
        for (int d = 0; d < index.length; d++) {
            check(index[d], box.lo[d], box.length(d));
        }
        return box.positionOf(index);
    }

    private void checkDimensions(int count) {
        if (count != dimensions) {
            box.checkDimensions(count);
        }
    }

    /** The JIT compiler can take {@code checkIndex} out of a loop, but not a comparison of longs. */
    private void check(long index, long lo, long length) {
        try {
            Objects.checkIndex(index - lo, length);
        } catch (IndexOutOfBoundsException _) {
            throw outside(index, lo, length);
        }
    }

    private IndexOutOfBoundsException outside(long index, long lo, long length) {
        return new IndexOutOfBoundsException("index " + index + " is outside " + lo + ":" + (lo + length)
                + "; with its ghost cells this PE stores " + box + ", and the array's get and put reach other cells");
    }
}
