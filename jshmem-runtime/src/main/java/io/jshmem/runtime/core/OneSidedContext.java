package io.jshmem.runtime.core;

import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.CallKind;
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
public sealed class OneSidedContext implements ContextCore permits CountedContext {
    private final PeerTable peers;
    private final Probes probes;
    private final Accumulator accumulator;
    final int[] members;

    /** Emptied on close, which sends every later call down the slow branch, where it throws. */
    private final @Nullable MemorySegment[] heaps;

    private final @Nullable ContextCore network;

    /** True while the context is open and all its PEs are mapped here. */
    private boolean memoryOnly;

    private volatile boolean closed;

    OneSidedContext(PeerTable peers, int[] members, @Nullable MemorySegment[] heaps, @Nullable ContextCore network) {
        this.peers = peers;
        this.probes = peers.probes;
        this.accumulator = new Accumulator(peers.job);
        this.members = members;
        this.heaps = heaps;
        this.network = network;
        this.memoryOnly = network == null;
    }

    @Override
    public long load(long offset, int width, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.GET, width);
        return heap != null
                ? Memory.load(heap, offset, width)
                : end(probes.roundTrip(CallKind.GET, members[pe]), network().load(offset, width, members[pe]));
    }

    @Override
    public void store(long offset, int width, long bits, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.PUT, width);
        if (heap != null) {
            Memory.store(heap, offset, width, bits);
        } else {
            Object event = begin(CallKind.PUT, pe);
            network().store(offset, width, bits, members[pe]);
            Probes.end(event);
        }
    }

    @Override
    public void putWord(long offset, long bits, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.PUT, Long.BYTES);
        if (heap != null) {
            heap.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, bits);
        } else {
            Object event = begin(CallKind.PUT, pe);
            network().store(offset, Long.BYTES, bits, members[pe]);
            Probes.end(event);
        }
    }

    @Override
    public void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe, CallKind.PUT, bytes);
        Object event = probes.transfer(CallKind.PUT, blocking ? "put" : "putNbi", members[pe], bytes, heap == null);
        if (heap != null) {
            Memory.write(heap, offset, local, localOffset, bytes);
        } else {
            network().put(offset, local, localOffset, bytes, members[pe], blocking);
        }
        Probes.end(event);
    }

    @Override
    public void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe, CallKind.GET, bytes);
        Object event = probes.transfer(CallKind.GET, blocking ? "get" : "getNbi", members[pe], bytes, heap == null);
        if (heap != null) {
            Memory.read(heap, offset, local, localOffset, bytes);
            VarHandle.acquireFence();
        } else {
            network().get(offset, local, localOffset, bytes, members[pe], blocking);
        }
        Probes.end(event);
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
        MemorySegment heap = heapOf(pe, CallKind.PATCH_PUT, block * blocks);
        Object event = probes.transfer(CallKind.PATCH_PUT, "putStrided", members[pe], block * blocks, heap == null);
        if (heap != null) {
            StridedCopy.write(heap, offset, stride, local, localOffset, localStride, block, blocks);
        } else {
            network().putStrided(offset, stride, local, localOffset, localStride, block, blocks, members[pe]);
        }
        Probes.end(event);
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
        MemorySegment heap = heapOf(pe, CallKind.PATCH_GET, block * blocks);
        Object event = probes.transfer(CallKind.PATCH_GET, "getStrided", members[pe], block * blocks, heap == null);
        if (heap != null) {
            StridedCopy.read(heap, offset, stride, local, localOffset, localStride, block, blocks);
            VarHandle.acquireFence();
        } else {
            network().getStrided(offset, stride, local, localOffset, localStride, block, blocks, members[pe]);
        }
        Probes.end(event);
    }

    @Override
    public void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe, CallKind.PATCH_PUT, shape.bytes());
        Object event = probes.transfer(
                CallKind.PATCH_PUT,
                blocking ? "putStrided" : "putStridedNbi",
                members[pe],
                shape.bytes(),
                heap == null);
        if (heap != null) {
            StridedCopy.copy(heap, offset, local, localOffset, shape, true);
        } else {
            network().putStrided(offset, local, localOffset, shape, members[pe], blocking);
        }
        Probes.end(event);
    }

    @Override
    public void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking) {
        MemorySegment heap = heapOf(pe, CallKind.PATCH_GET, shape.bytes());
        Object event = probes.transfer(
                CallKind.PATCH_GET,
                blocking ? "getStrided" : "getStridedNbi",
                members[pe],
                shape.bytes(),
                heap == null);
        if (heap != null) {
            StridedCopy.copy(heap, offset, local, localOffset, shape, false);
            VarHandle.acquireFence();
        } else {
            network().getStrided(offset, local, localOffset, shape, members[pe], blocking);
        }
        Probes.end(event);
    }

    @Override
    public void accumulate(
            AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.ACCUMULATE, shape.bytes());
        Object event = probes.transfer(CallKind.ACCUMULATE, "accumulate", members[pe], shape.bytes(), heap == null);
        if (heap != null) {
            accumulator.combine(op, width, heap, offset, local, localOffset, shape);
        } else {
            network().accumulate(op, width, offset, local, localOffset, shape, members[pe]);
        }
        Probes.end(event);
    }

    @Override
    public long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.ATOMIC, width);
        return heap != null
                ? op.apply(heap, offset, width, operand, expected)
                : end(
                        probes.roundTrip(CallKind.ATOMIC, members[pe]),
                        network().atomic(op, offset, width, operand, expected, members[pe]));
    }

    @Override
    public void post(AtomicOp op, long offset, int width, long operand, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.ATOMIC, width);
        if (heap != null) {
            op.apply(heap, offset, width, operand, 0);
        } else {
            Object event = begin(CallKind.ATOMIC, pe);
            network().post(op, offset, width, operand, members[pe]);
            Probes.end(event);
        }
    }

    @Override
    public void atomicNbi(
            AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.ATOMIC, width);
        if (heap != null) {
            Memory.setElement(fetched, at, op.apply(heap, offset, width, operand, expected));
        } else {
            Object event = begin(CallKind.ATOMIC, pe);
            network().atomicNbi(op, offset, width, operand, expected, fetched, at, members[pe]);
            Probes.end(event);
        }
    }

    @Override
    public void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe) {
        CallKind kind = op == null ? CallKind.PUT : CallKind.ACCUMULATE;
        MemorySegment heap = heapOf(pe, kind, (long) indices.length * width);
        if (heap == null) {
            Object event = begin(kind, pe);
            network().scatter(op, offset, width, indices, values, members[pe]);
            Probes.end(event);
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
        MemorySegment heap = heapOf(pe, CallKind.GET, (long) indices.length * width);
        if (heap == null) {
            Object event = begin(CallKind.GET, pe);
            network().gather(offset, width, indices, out, members[pe]);
            Probes.end(event);
            return;
        }
        for (int i = 0; i < indices.length; i++) {
            Memory.setElement(out, i, Memory.load(heap, offset + indices[i] * width, width));
        }
    }

    @Override
    public void signal(long signalOffset, AtomicOp op, long value, int pe) {
        MemorySegment heap = heapOf(pe, CallKind.SIGNAL, Long.BYTES);
        if (heap != null) {
            Memory.signal(heap, signalOffset, op, value);
        } else {
            Object event = begin(CallKind.SIGNAL, pe);
            network().signal(signalOffset, op, value, members[pe]);
            Probes.end(event);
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
        MemorySegment heap = heapOf(pe, CallKind.PUT, bytes);
        Object event = probes.transfer(
                CallKind.PUT, blocking ? "putSignal" : "putSignalNbi", members[pe], bytes, heap == null);
        if (heap != null) {
            Memory.write(heap, offset, local, localOffset, bytes);
            Memory.signal(heap, signalOffset, op, value);
        } else {
            network().putSignal(offset, local, localOffset, bytes, signalOffset, op, value, members[pe], blocking);
        }
        Probes.end(event);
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
        MemorySegment heap = heapOf(pe);
        if (heap != null) {
            putStrided(offset, local, localOffset, shape, pe, blocking);
            Memory.signal(heap, signalOffset, op, value);
        } else {
            count(pe, CallKind.PATCH_PUT, shape.bytes());
            Object event = probes.transfer(
                    CallKind.PATCH_PUT, blocking ? "putSignal" : "putSignalNbi", members[pe], shape.bytes(), true);
            network()
                    .putStridedSignal(
                            offset, local, localOffset, shape, signalOffset, op, value, members[pe], blocking);
            Probes.end(event);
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
            Object event = begin(CallKind.QUIET, Probes.NO_PE);
            network().quiet();
            Probes.end(event);
        }
        VarHandle.fullFence();
    }

    @Override
    public void quiet(int pe) {
        if (heapOf(pe) == null) {
            Object event = begin(CallKind.QUIET, pe);
            network().quiet(members[pe]);
            Probes.end(event);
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

    /** Begins an operation on the network that is no event of its own, so that its waits have a name. */
    private @Nullable Object begin(CallKind kind, int pe) {
        return probes.transfer(kind, kind.label, pe == Probes.NO_PE ? pe : members[pe], 0, true);
    }

    private static long end(@Nullable Object event, long result) {
        Probes.end(event);
        return result;
    }

    private @Nullable MemorySegment heapOf(int pe, CallKind kind, long bytes) {
        MemorySegment heap = heapOf(pe);
        count(pe, kind, bytes);
        return heap;
    }

    /** Runs for each operation that moves data. */
    void count(int pe, CallKind kind, long bytes) {}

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
