package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricIntArray;

/** A distributed array of {@code int}. Most operations are in {@link DistributedArray}. */
public final class DistributedIntArray extends DistributedArray<DistributedIntArray, int[]> {
    private final SymmetricIntArray block;
    private final LocalIntBlock local;

    private DistributedIntArray(BlockStorage<SymmetricIntArray, int[]> storage) {
        super(storage);
        this.block = storage.block;
        this.local = new LocalIntBlock(storage);
    }

    /**
     * Creates an array of zeros in the symmetric heap. Collective.
     *
     * @throws IllegalArgumentException on every PE if their distributions differ, or the grid does not fit the number of PEs
     * @throws HeapFullException on every PE if the largest block does not fit
     */
    public static DistributedIntArray create(Shmem shmem, Distribution distribution) {
        return new DistributedIntArray(
                new BlockStorage<>(shmem, distribution, ElementType.INT, shmem.heap()::allocateInts));
    }

    @Override
    public LocalIntBlock local() {
        return local;
    }

    /** Sets every cell. Collective. */
    public void fill(int value) {
        fillRuns(block, run -> run.fill(value));
    }

    /**
     * Combines all cells, and returns the same result on every PE. Collective.
     *
     * @throws IllegalArgumentException for an operator that does not suit one int
     */
    public int reduce(ReduceOp op) {
        return reduceCells(op)[0];
    }
}
