package io.jshmem.array;

import io.jshmem.LocalDoubles;
import io.jshmem.SymmetricDoubleArray;

/** The {@linkplain LocalBlock local block} of a {@link DistributedDoubleArray}. */
public final class LocalDoubleBlock extends LocalBlock {
    private final LocalDoubles cells;

    LocalDoubleBlock(BlockStorage<SymmetricDoubleArray, double[]> storage) {
        super(storage);
        this.cells = storage.block.local();
    }

    /** Returns a cell of an array of one dimension. */
    public double get(long i) {
        return cells.get(position(i));
    }

    /** Returns a cell of an array of two dimensions. */
    public double get(long i, long j) {
        return cells.get(position(i, j));
    }

    /** Returns a cell of an array of three dimensions. */
    public double get(long i, long j, long k) {
        return cells.get(position(i, j, k));
    }

    /** Returns a cell of an array of any number of dimensions. The other forms are faster. */
    public double get(long[] index) {
        return cells.get(position(index));
    }

    /** Writes a cell of an array of one dimension. */
    public void set(long i, double value) {
        cells.set(position(i), value);
    }

    /** Writes a cell of an array of two dimensions. */
    public void set(long i, long j, double value) {
        cells.set(position(i, j), value);
    }

    /** Writes a cell of an array of three dimensions. */
    public void set(long i, long j, long k, double value) {
        cells.set(position(i, j, k), value);
    }

    /** Writes a cell of an array of any number of dimensions. The other forms are faster. */
    public void set(long[] index, double value) {
        cells.set(position(index), value);
    }
}
