package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.LocalFloats;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricFloatArray;

/** A distributed array of {@code float}. Most operations are in {@link DistributedArray}. */
public final class DistributedFloatArray extends DistributedArray<DistributedFloatArray, float[]> {
    private final SymmetricFloatArray block;
    private final LocalFloatBlock local;

    private DistributedFloatArray(BlockStorage<SymmetricFloatArray, float[]> storage) {
        super(storage);
        this.block = storage.block;
        this.local = new LocalFloatBlock(storage);
    }

    /**
     * Creates an array of zeros in the symmetric heap. Collective.
     *
     * @throws IllegalArgumentException on every PE if their distributions differ, or the grid does not fit the number of PEs
     * @throws HeapFullException on every PE if the largest block does not fit
     */
    public static DistributedFloatArray create(Shmem shmem, Distribution distribution) {
        return new DistributedFloatArray(
                new BlockStorage<>(shmem, distribution, ElementType.FLOAT, shmem.heap()::allocateFloats));
    }

    @Override
    public LocalFloatBlock local() {
        return local;
    }

    /** Sets every cell. Collective. */
    public void fill(float value) {
        fillRuns(block, run -> run.fill(value));
    }

    /**
     * Combines all cells, and returns the same result on every PE. A sum is formed in double precision. Collective.
     *
     * @throws IllegalArgumentException for an operator that does not suit one float
     */
    public float reduce(ReduceOp op) {
        if (op == ReduceOp.SUM) {
            // In single precision, a sum of ones would stop growing at 2^24.
            enter();
            return (float) storage.shmem
                    .world()
                    .reduce(op, storage.runStarts().mapToDouble(this::sumOfRun).sum());
        }
        return reduceCells(op)[0];
    }

    private double sumOfRun(long start) {
        LocalFloats cells = block.local();
        double sum = 0;
        for (long i = start, end = start + storage.runLength(); i < end; i++) {
            sum += cells.get(i);
        }
        return sum;
    }
}
