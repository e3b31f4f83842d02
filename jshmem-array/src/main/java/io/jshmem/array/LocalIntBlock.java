package io.jshmem.array;

import io.jshmem.LocalInts;
import io.jshmem.SymmetricIntArray;

/** The {@linkplain LocalBlock local block} of a {@link DistributedIntArray}. */
public final class LocalIntBlock extends LocalBlock {
    private final LocalInts cells;

    LocalIntBlock(BlockStorage<SymmetricIntArray, int[]> storage) {
        super(storage);
        this.cells = storage.block.local();
    }

    /** Returns a cell of an array of one dimension. */
    public int get(long i) {
        return cells.get(position(i));
    }

    /** Returns a cell of an array of two dimensions. */
    public int get(long i, long j) {
        return cells.get(position(i, j));
    }

    /** Returns a cell of an array of three dimensions. */
    public int get(long i, long j, long k) {
        return cells.get(position(i, j, k));
    }

    /** Returns a cell of an array of any number of dimensions. The other forms are faster. */
    public int get(long[] index) {
        return cells.get(position(index));
    }

    /** Writes a cell of an array of one dimension. */
    public void set(long i, int value) {
        cells.set(position(i), value);
    }

    /** Writes a cell of an array of two dimensions. */
    public void set(long i, long j, int value) {
        cells.set(position(i, j), value);
    }

    /** Writes a cell of an array of three dimensions. */
    public void set(long i, long j, long k, int value) {
        cells.set(position(i, j, k), value);
    }

    /** Writes a cell of an array of any number of dimensions. The other forms are faster. */
    public void set(long[] index, int value) {
        cells.set(position(index), value);
    }
}
