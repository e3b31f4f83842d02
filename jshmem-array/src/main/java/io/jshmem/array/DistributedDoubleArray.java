package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubleArray;

/** A distributed array of {@code double}. Most operations are in {@link DistributedArray}. */
public final class DistributedDoubleArray extends DistributedArray<DistributedDoubleArray, double[]> {
    private final SymmetricDoubleArray block;
    private final LocalDoubleBlock local;

    private DistributedDoubleArray(BlockStorage<SymmetricDoubleArray, double[]> storage) {
        super(storage);
        this.block = storage.block;
        this.local = new LocalDoubleBlock(storage);
    }

    /**
     * Creates an array of zeros in the symmetric heap. Collective.
     *
     * @throws IllegalArgumentException on every PE if their distributions differ, or the grid does not fit the number of PEs
     * @throws HeapFullException on every PE if the largest block does not fit
     */
    public static DistributedDoubleArray create(Shmem shmem, Distribution distribution) {
        return new DistributedDoubleArray(
                new BlockStorage<>(shmem, distribution, ElementType.DOUBLE, shmem.heap()::allocateDoubles));
    }

    @Override
    public LocalDoubleBlock local() {
        return local;
    }

    /** Sets every cell. Collective. */
    public void fill(double value) {
        fillRuns(block, run -> run.fill(value));
    }

    /**
     * Combines all cells, and returns the same result on every PE. Collective.
     *
     * @throws IllegalArgumentException for an operator that does not suit one double
     */
    public double reduce(ReduceOp op) {
        return reduceCells(op)[0];
    }
}
