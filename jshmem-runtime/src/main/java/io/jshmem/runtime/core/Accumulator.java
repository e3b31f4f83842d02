package io.jshmem.runtime.core;

import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;

/** Applies accumulates to heaps that are mapped here, for this PE and for the network, under each heap's {@link AccumulateLock}. */
public final class Accumulator {
    /** The most that is combined before the lock is released, so that no other PE or progress thread waits for long. */
    private static final int BYTES_PER_HOLD = 64 << 10;

    private static final int INDICES_PER_HOLD = 2048;

    private final Runnable checkJob;

    public Accumulator(JobState job) {
        this.checkJob = job::check;
    }

    /** Combines evenly spaced blocks of {@code local}, a primitive array or a segment, into {@code heap}. Sizes are in bytes. */
    public void combine(
            AtomicOp op,
            int width,
            MemorySegment heap,
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks) {
        long blocksPerHold = block * blocks <= BYTES_PER_HOLD ? blocks : Math.max(1, BYTES_PER_HOLD / block);
        for (long first = 0; first < blocks; first += blocksPerHold) {
            long end = Math.min(blocks, first + blocksPerHold);
            for (long done = 0; done < block; done += BYTES_PER_HOLD) {
                int bytes = (int) Math.min(BYTES_PER_HOLD, block - done);
                AccumulateLock.lock(heap, AccumulateLock.EXCLUSIVE, checkJob);
                try {
                    for (long i = first; i < end; i++) {
                        AccumulateKernels.combine(
                                op,
                                width,
                                heap,
                                offset + i * stride + done,
                                local,
                                localOffset + i * localStride + done,
                                bytes);
                    }
                } finally {
                    AccumulateLock.unlock(heap, AccumulateLock.EXCLUSIVE);
                }
            }
        }
    }

    /** Keeps ranges from being combined into a heap, until {@link #endIndexed}. */
    public void beginIndexed(MemorySegment heap) {
        AccumulateLock.lock(heap, AccumulateLock.SHARED, checkJob);
    }

    public void endIndexed(MemorySegment heap) {
        AccumulateLock.unlock(heap, AccumulateLock.SHARED);
    }

    void combine(
            AtomicOp op,
            int width,
            MemorySegment heap,
            long offset,
            Object local,
            long localOffset,
            StridedShape shape) {
        for (long plane = 0, planes = shape.repetitions(2); plane < planes; plane++) {
            long at = offset + shape.offsetOf(2, plane);
            long localAt = localOffset + shape.localOffsetOf(2, plane);
            combine(
                    op,
                    width,
                    heap,
                    at,
                    shape.stride(1),
                    local,
                    localAt,
                    shape.localStride(1),
                    shape.blockBytes(),
                    shape.count(1));
        }
    }

    void combineIndexed(AtomicOp op, int width, MemorySegment heap, long offset, long[] indices, Object values) {
        for (int first = 0, end; first < indices.length; first = end) {
            end = first + Math.min(INDICES_PER_HOLD, indices.length - first);
            beginIndexed(heap);
            try {
                for (int i = first; i < end; i++) {
                    op.apply(heap, offset + indices[i] * width, width, Memory.element(values, i), 0);
                }
            } finally {
                endIndexed(heap);
            }
        }
    }
}
