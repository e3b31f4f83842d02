package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;

/** A distributed array of {@code long}. Most operations are in {@link DistributedArray}. */
public final class DistributedLongArray extends DistributedArray<DistributedLongArray, long[]> {
    private final SymmetricLongArray block;
    private final LocalLongBlock local;

    private DistributedLongArray(BlockStorage<SymmetricLongArray, long[]> storage) {
        super(storage);
        this.block = storage.block;
        this.local = new LocalLongBlock(storage);
    }

    /**
     * Creates an array of zeros in the symmetric heap. Collective.
     *
     * @throws IllegalArgumentException on every PE if their distributions differ, or the grid does not fit the number of PEs
     * @throws HeapFullException on every PE if the largest block does not fit
     */
    public static DistributedLongArray create(Shmem shmem, Distribution distribution) {
        return new DistributedLongArray(
                new BlockStorage<>(shmem, distribution, ElementType.LONG, shmem.heap()::allocateLongs));
    }

    @Override
    public LocalLongBlock local() {
        return local;
    }

    /** Sets every cell. Collective. */
    public void fill(long value) {
        fillRuns(block, run -> run.fill(value));
    }

    /**
     * Combines all cells, and returns the same result on every PE. Collective.
     *
     * @throws IllegalArgumentException for an operator that does not suit one long
     */
    public long reduce(ReduceOp op) {
        return reduceCells(op)[0];
    }
}
