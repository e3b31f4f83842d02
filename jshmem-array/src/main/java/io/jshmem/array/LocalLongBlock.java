package io.jshmem.array;

import io.jshmem.LocalLongs;
import io.jshmem.SymmetricLongArray;

/** The {@linkplain LocalBlock local block} of a {@link DistributedLongArray}. */
public final class LocalLongBlock extends LocalBlock {
    private final LocalLongs cells;

    LocalLongBlock(BlockStorage<SymmetricLongArray, long[]> storage) {
        super(storage);
        this.cells = storage.block.local();
    }

    /** Returns a cell of an array of one dimension. */
    public long get(long i) {
        return cells.get(position(i));
    }

    /** Returns a cell of an array of two dimensions. */
    public long get(long i, long j) {
        return cells.get(position(i, j));
    }

    /** Returns a cell of an array of three dimensions. */
    public long get(long i, long j, long k) {
        return cells.get(position(i, j, k));
    }

    /** Returns a cell of an array of any number of dimensions. The other forms are faster. */
    public long get(long[] index) {
        return cells.get(position(index));
    }

    /** Writes a cell of an array of one dimension. */
    public void set(long i, long value) {
        cells.set(position(i), value);
    }

    /** Writes a cell of an array of two dimensions. */
    public void set(long i, long j, long value) {
        cells.set(position(i, j), value);
    }

    /** Writes a cell of an array of three dimensions. */
    public void set(long i, long j, long k, long value) {
        cells.set(position(i, j, k), value);
    }

    /** Writes a cell of an array of any number of dimensions. The other forms are faster. */
    public void set(long[] index, long value) {
        cells.set(position(index), value);
    }
}
