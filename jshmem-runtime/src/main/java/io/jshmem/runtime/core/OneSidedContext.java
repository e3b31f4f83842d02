package io.jshmem.runtime.core;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One context. Every operation has the same one branch: the PE's heap is mapped here, or the transport reaches it. In
 * memory, a nonblocking operation is the blocking one.
 */
public final class OneSidedContext implements ContextCore {
    private final PeerTable peers;
    private final FlightRecorderEvents trace;
    private final Accumulator accumulator;
    private final int[] members;

    /** Emptied on close, which sends every later call down the slow branch, where it throws. */
    private final @Nullable MemorySegment[] heaps;

    private final @Nullable ContextCore network;

    /** True while the context is open and all its PEs are mapped here. */
    private boolean memoryOnly;

    private volatile boolean closed;

    OneSidedContext(PeerTable peers, int[] members, @Nullable MemorySegment[] heaps, @Nullable ContextCore network) {
        this.peers = peers;
        this.trace = peers.trace;
        this.accumulator = new Accumulator(peers.job);
        this.members = members;
        this.heaps = heaps;
        this.network = network;
        this.memoryOnly = network == null;
    }

    @Override
    public long load(long offset, int width, int pe) {
        MemorySegment heap = heapOf(pe);
        return heap != null ? Memory.load(heap, offset, width) : network().load(offset, width, members[pe]);
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            Memory.store(heap, offset, width, bits);
        } else {
            network().store(offset, width, bits, members[pe]);
        }
    }

    @Override
    public void putWord(long offset, long bits, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            heap.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, bits);
        } else {
            network().store(offset, Long.BYTES, bits, members[pe]);
        }
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer(blocking ? "put" : "putNbi", members[pe], bytes);
        if (heap != null) {
            Memory.write(heap, offset, local, localOffset, bytes);
        } else {
            network().put(offset, local, localOffset, bytes, members[pe], blocking);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer(blocking ? "get" : "getNbi", members[pe], bytes);
        if (heap != null) {
            Memory.read(heap, offset, local, localOffset, bytes);
            VarHandle.acquireFence();
        } else {
            network().get(offset, local, localOffset, bytes, members[pe], blocking);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void putStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer("putStrided", members[pe], block * blocks);
        if (heap != null) {
            StridedCopy.write(heap, offset, stride, local, localOffset, localStride, block, blocks);
        } else {
            network().putStrided(offset, stride, local, localOffset, localStride, block, blocks, members[pe]);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void getStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer("getStrided", members[pe], block * blocks);
        if (heap != null) {
            StridedCopy.read(heap, offset, stride, local, localOffset, localStride, block, blocks);
            VarHandle.acquireFence();
        } else {
            network().getStrided(offset, stride, local, localOffset, localStride, block, blocks, members[pe]);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer(blocking ? "putStrided" : "putStridedNbi", members[pe], shape.bytes());
        if (heap != null) {
            StridedCopy.copy(heap, offset, local, localOffset, shape, true);
        } else {
            network().putStrided(offset, local, localOffset, shape, members[pe], blocking);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer(blocking ? "getStrided" : "getStridedNbi", members[pe], shape.bytes());
        if (heap != null) {
            StridedCopy.copy(heap, offset, local, localOffset, shape, false);
            VarHandle.acquireFence();
        } else {
            network().getStrided(offset, local, localOffset, shape, members[pe], blocking);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void accumulate(
            AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer("accumulate", members[pe], shape.bytes());
        if (heap != null) {
            accumulator.combine(op, width, heap, offset, local, localOffset, shape);
        } else {
            network().accumulate(op, width, offset, local, localOffset, shape, members[pe]);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        MemorySegment heap = heapOf(pe);
        return heap != null
                ? op.apply(heap, offset, width, operand, expected)
                : network().atomic(op, offset, width, operand, expected, members[pe]);
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            op.apply(heap, offset, width, operand, 0);
        } else {
            network().post(op, offset, width, operand, members[pe]);
        }
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            Memory.setElement(fetched, at, op.apply(heap, offset, width, operand, expected));
        } else {
            network().atomicNbi(op, offset, width, operand, expected, fetched, at, members[pe]);
        }
    }

    @Override
    public void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap == null) {
            network().scatter(op, offset, width, indices, values, members[pe]);
        } else if (op == null) {
            for (int i = 0; i < indices.length; i++) {
                Memory.store(heap, offset + indices[i] * width, width, Memory.element(values, i));
            }
        } else {
            accumulator.combineIndexed(op, width, heap, offset, indices, values);
        }
    }

    @Override
    public void gather(long offset, int width, long[] indices, Object out, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap == null) {
            network().gather(offset, width, indices, out, members[pe]);
            return;
        }
        for (int i = 0; i < indices.length; i++) {
            Memory.setElement(out, i, Memory.load(heap, offset + indices[i] * width, width));
        }
    }

    @Override
    public void signal(long signalOffset, AtomicOp op, long value, int pe) {
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            Memory.signal(heap, signalOffset, op, value);
        } else {
            network().signal(signalOffset, op, value, members[pe]);
        }
    }

    @Override
    public void putSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking) {
        MemorySegment heap = heapOf(pe);
        Object event = trace.transfer(blocking ? "putSignal" : "putSignalNbi", members[pe], bytes);
        if (heap != null) {
            Memory.write(heap, offset, local, localOffset, bytes);
            Memory.signal(heap, signalOffset, op, value);
        } else {
            network().putSignal(offset, local, localOffset, bytes, signalOffset, op, value, members[pe], blocking);
        }
        FlightRecorderEvents.end(event);
    }

    @Override
    public void putStridedSignal(
            long offset,
            Object local,
            long localOffset,
            StridedShape shape,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking) {
        if (heapOf(pe) != null) {
            putStrided(offset, local, localOffset, shape, pe, blocking);
            signal(signalOffset, op, value, pe);
        } else {
            Object event = trace.transfer(blocking ? "putSignal" : "putSignalNbi", members[pe], shape.bytes());
            network()
                    .putStridedSignal(
                            offset, local, localOffset, shape, signalOffset, op, value, members[pe], blocking);
            FlightRecorderEvents.end(event);
        }
    }

    /** The network needs nothing: it has one ordered stream per peer. */
    @Override
    public void fence() {
        if (!memoryOnly) {
            network().fence();
        }
        VarHandle.releaseFence();
    }

    /** A full fence, since later loads too must come after the earlier stores. */
    @Override
    public void quiet() {
        if (!memoryOnly) {
            network().quiet();
        }
        VarHandle.fullFence();
    }

    @Override
    public void quiet(int pe) {
        if (heapOf(pe) == null) {
            network().quiet(members[pe]);
        }
        VarHandle.fullFence();
    }

    @Override
    public boolean tryQuiet(int pe) {
        boolean complete = heapOf(pe) != null || network().tryQuiet(members[pe]);
        VarHandle.fullFence();
        return complete;
    }

    @Override
    public boolean tryQuiet() {
        boolean complete = memoryOnly || network().tryQuiet();
        VarHandle.fullFence();
        return complete;
    }

    @Override
    public boolean quietBefore(int pe) {
        boolean complete = memoryOnly || network().quietBefore(members[pe]);
        VarHandle.fullFence();
        return complete;
    }

    @Override
    public void batch(boolean on) {
        if (!memoryOnly) {
            network().batch(on);
        }
    }

    @Override
    public void close() {
        try {
            quiet();
        } finally {
            disable();
        }
    }

    /** As {@link #quiet()}, also while another thread closes the context. */
    void complete() {
        if (network != null) {
            network.quiet();
        }
        VarHandle.fullFence();
    }

    void disable() {
        closed = true;
        memoryOnly = false;
        Arrays.fill(heaps, null);
        peers.forget(this);
    }

    private @Nullable MemorySegment heapOf(int pe) {
        if (pe < 0 || pe >= heaps.length) {
            throw outside(pe);
        }
        return heaps[pe];
    }

    private IllegalArgumentException outside(int pe) {
        return new IllegalArgumentException(
                "PE " + pe + " is outside 0.." + (heaps.length - 1) + ", the PEs of this context's team");
    }

    private ContextCore network() {
        if (closed || network == null) {
            peers.job.check();
            throw new IllegalStateException("the context was used after it was closed or its team was destroyed");
        }
        return network;
    }
}
