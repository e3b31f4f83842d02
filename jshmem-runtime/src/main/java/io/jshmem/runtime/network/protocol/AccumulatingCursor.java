package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.core.Accumulator;
import io.jshmem.spi.AtomicOp;
import java.lang.foreign.MemorySegment;

/** The destination of an accumulate: a cursor on the heap that combines the arriving elements with those that are there. */
final class AccumulatingCursor extends StridedCursor {
    private final Accumulator accumulator;
    private AtomicOp op = AtomicOp.ADD;
    private int width;

    AccumulatingCursor(Accumulator accumulator) {
        this.accumulator = accumulator;
    }

    AccumulatingCursor using(AtomicOp op, int width) {
        this.op = op;
        this.width = width;
        return this;
    }

    @Override
    boolean isRangeOf(MemorySegment segment) {
        return false;
    }

    @Override
    void store(MemorySegment buffer, int at, Object dest, long start, long stride, long bytes, long blocks) {
        accumulator.combine(op, width, (MemorySegment) dest, start, stride, buffer, at, bytes, bytes, blocks);
    }
}
