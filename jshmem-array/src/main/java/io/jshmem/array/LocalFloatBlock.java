package io.jshmem.array;

import io.jshmem.LocalFloats;
import io.jshmem.SymmetricFloatArray;

/** The {@linkplain LocalBlock local block} of a {@link DistributedFloatArray}. */
public final class LocalFloatBlock extends LocalBlock {
    private final LocalFloats cells;

    LocalFloatBlock(BlockStorage<SymmetricFloatArray, float[]> storage) {
        super(storage);
        this.cells = storage.block.local();
    }

    /** Returns a cell of an array of one dimension. */
    public float get(long i) {
        return cells.get(position(i));
    }

    /** Returns a cell of an array of two dimensions. */
    public float get(long i, long j) {
        return cells.get(position(i, j));
    }

    /** Returns a cell of an array of three dimensions. */
    public float get(long i, long j, long k) {
        return cells.get(position(i, j, k));
    }

    /** Returns a cell of an array of any number of dimensions. The other forms are faster. */
    public float get(long[] index) {
        return cells.get(position(index));
    }

    /** Writes a cell of an array of one dimension. */
    public void set(long i, float value) {
        cells.set(position(i), value);
    }

    /** Writes a cell of an array of two dimensions. */
    public void set(long i, long j, float value) {
        cells.set(position(i, j), value);
    }

    /** Writes a cell of an array of three dimensions. */
    public void set(long i, long j, long k, float value) {
        cells.set(position(i, j, k), value);
    }

    /** Writes a cell of an array of any number of dimensions. The other forms are faster. */
    public void set(long[] index, float value) {
        cells.set(position(index), value);
    }
}
