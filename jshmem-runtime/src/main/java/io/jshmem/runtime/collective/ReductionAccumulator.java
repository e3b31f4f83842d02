package io.jshmem.runtime.collective;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Operators;
import java.lang.foreign.MemorySegment;

/** An accumulator for one chunk of a reduction. Chunks are small enough that both arrays stay in the first-level cache. */
final class ReductionAccumulator {
    static final int CHUNK = 4096;

    /**
     * C2 chooses a loop's vector width from the lengths that it has seen, so a program's scalar reductions would slow its large ones.
     * A fold therefore covers at least this many bytes, and the results beyond the data are never stored.
     */
    private static final int MIN_FOLD_BYTES = 512;

    private final ElementType type;
    private final Object sum;
    private final Object operand;
    private ReduceOp op = ReduceOp.SUM;

    ReductionAccumulator(ElementType type) {
        this.type = type;
        this.sum = ReductionKernels.newArray(type, CHUNK);
        this.operand = ReductionKernels.newArray(type, CHUNK);
    }

    ReductionAccumulator using(ReduceOp op) {
        this.op = op;
        return this;
    }

    void load(MemorySegment heap, long offset, int bytes) {
        Memory.read(heap, offset, sum, 0, bytes);
    }

    void fold(MemorySegment heap, long offset, int bytes) {
        Memory.read(heap, offset, operand, 0, bytes);
        foldOperand(bytes);
    }

    /** Folds as {@link #fold} does, and stores the value from before it; the two places may be the same. */
    void foldAndStorePrevious(MemorySegment heap, long offset, long dest, int bytes) {
        Memory.read(heap, offset, operand, 0, bytes);
        store(heap, dest, bytes);
        foldOperand(bytes);
    }

    private void foldOperand(int bytes) {
        ReductionKernels.fold(op, type, sum, operand, Math.max(bytes, MIN_FOLD_BYTES) >> type.shift());
    }

    void store(MemorySegment heap, long offset, int bytes) {
        Memory.write(heap, offset, sum, 0, bytes);
    }

    /**
     * Sets {@code dest = a op b} within one heap.
     *
     * @param mirrored whether another PE computes {@code b op a} and must get the same bits
     */
    void combine(MemorySegment heap, long dest, long a, long b, long bytes, boolean mirrored) {
        for (long done = 0; done < bytes; done += CHUNK) {
            int chunk = (int) Math.min(CHUNK, bytes - done);
            load(heap, a + done, chunk);
            fold(heap, b + done, chunk);
            if (mirrored) {
                ReductionKernels.canonicalize(sum, chunk >> type.shift());
            }
            store(heap, dest + done, chunk);
        }
    }

    void fillWithIdentity(MemorySegment heap, long dest, long bytes) {
        if (Operators.identity(op, type, 0) == 0) {
            heap.asSlice(dest, bytes).fill((byte) 0);
            return;
        }
        for (long i = 0; i < bytes >> type.shift(); i++) {
            Memory.store(heap, dest + (i << type.shift()), 1 << type.shift(), Operators.identity(op, type, i));
        }
    }
}
