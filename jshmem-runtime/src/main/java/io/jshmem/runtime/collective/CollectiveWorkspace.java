package io.jshmem.runtime.collective;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.runtime.core.NetworkCosts;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.ProgressEngine;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the groups of one team share on this PE: scratch memory, accumulators and the wait loop. */
public final class CollectiveWorkspace {
    /** Large operations that need scratch memory go through it in segments of this size. */
    static final long SEGMENT = 1 << 20;

    static final long NO_MEMORY = -1;

    /** In a synchronization word, these low bits count arrivals, and the rest hold the call's stamp. */
    static final int COUNT_BITS = 8;

    private static final long COUNT_MASK = (1 << COUNT_BITS) - 1;

    /** A wait reads the clock once in this many rounds. After a while it compares call histories, at growing intervals. */
    private static final int ROUNDS_PER_CHECK = 32;

    private static final long FIRST_COMPARISON_NS = 100_000_000;
    private static final long MAX_INTERVAL_NS = 1_600_000_000;

    /** Over the network a comparison sets both ends spinning again, so a wait makes its first after 0.7 s. */
    private static final long MIN_NETWORK_INTERVAL_NS = 400_000_000;

    /** When the waits of a collective run the PE's handlers. */
    public enum Handlers {
        ALWAYS,
        /** Only once the whole job is stalled waiting for handlers, and then until the collective ends. */
        AT_STANDSTILL,
        NEVER
    }

    final PeerTable peers;
    public final MemorySegment heap;

    /** The unit of the crossovers over the network. */
    final long roundBytes;

    /** For use within one algorithm. */
    final ScratchMemory scratch;

    /** For the partial result that one level of a collective passes to the next, while both use {@link #scratch}. */
    final ScratchMemory partial;

    /** For the pieces of a Java array. */
    final ScratchMemory bounce;

    /** The stamp of the collective under way. */
    public long stamp;

    public Handlers handlers = Handlers.NEVER;

    /** Whether a collective goes on to its end after a handler has thrown. Otherwise that leaves the team unusable. */
    public boolean finishing;

    /** What a handler has thrown in a collective. */
    @Nullable
    public Throwable handlerFailure;

    private final ProgressEngine waiter;
    private final MismatchDetector history;
    private final @Nullable ReductionAccumulator[] accumulators = new ReductionAccumulator[ElementType.values().length];
    private final List<Runnable> frees = new ArrayList<>();

    private int idled;
    private long compareAtNs;
    private long intervalNs;
    private long standstills;

    public CollectiveWorkspace(PeerTable peers, MismatchDetector history) {
        this.peers = peers;
        this.roundBytes = NetworkCosts.of(peers.transport).roundBytes();
        this.heap = peers.ownHeap();
        this.waiter = peers.waiter;
        this.history = history;
        this.scratch = new ScratchMemory(peers);
        this.partial = new ScratchMemory(peers);
        this.bounce = new ScratchMemory(peers);
    }

    /** Returns the synchronization word for this count in the current collective. */
    long stamped(long count) {
        return stamp << COUNT_BITS | (count & COUNT_MASK);
    }

    /** Tells whether a word has the expected count. Aborts the job if the count matches but the stamp does not. */
    boolean has(long seen, long expected) {
        if (seen != expected && ((seen ^ expected) & COUNT_MASK) == 0) {
            throw history.mismatch();
        }
        return seen == expected;
    }

    /** Waits until a word {@linkplain #has has} a value. Its writer is {@code nearby} if it shares memory. */
    void await(MemorySegment memory, long offset, long expected, boolean nearby) {
        int round = 0;
        while (!has(Memory.load(memory, offset, Long.BYTES), expected)) {
            round = idle(round, nearby);
        }
        done(round);
    }

    /** Waits until a counter of this PE has reached a value, and returns what it holds. */
    long awaitCredit(long offset, long atLeast, boolean nearby) {
        int round = 0;
        long seen;
        while ((seen = Memory.load(heap, offset, Long.BYTES)) < atLeast) {
            round = idle(round, nearby);
        }
        done(round);
        return seen;
    }

    public void await(BooleanSupplier condition) {
        int round = 0;
        while (!condition.getAsBoolean()) {
            round = idle(round, false);
        }
        done(round);
    }

    /** Runs the handlers until they have nothing to do. */
    public void serveAll() {
        try {
            do {
                waiter.poll();
            } while (waiter.serve(false));
        } catch (RuntimeException | Error e) {
            handlerFailure = e;
            throw e;
        }
    }

    private int idle(int round, boolean nearby) {
        if (++idled % ROUNDS_PER_CHECK == 0) {
            compareIfLate();
        }
        if (waiter.asksWhy()) {
            history.explainTo(waiter);
        }
        Waiter.Wait wait = nearby ? Waiter.Wait.NEARBY : Waiter.Wait.ANY_PE;
        if (handlers == Handlers.AT_STANDSTILL && waiter.needsHandlers()) {
            handlers = Handlers.ALWAYS;
        }
        if (handlers != Handlers.ALWAYS) {
            return waiter.idle(round, wait);
        }
        try {
            return waiter.serveOrIdle(round, wait, false);
        } catch (RuntimeException | Error e) {
            handlerFailure = e;
            if (!finishing) {
                throw e;
            }
            handlers = Handlers.NEVER;
            return waiter.idle(round, wait);
        }
    }

    private void done(int round) {
        idled = 0;
        waiter.done(round);
    }

    private void compareIfLate() {
        long nowNs = waiter.nanoTime();
        if (idled == ROUNDS_PER_CHECK) {
            standstills = waiter.standstills();
            intervalNs = FIRST_COMPARISON_NS;
            compareAtNs = nowNs + intervalNs;
        } else if (nowNs - compareAtNs > 0) {
            if (!peers.hasNetwork() || intervalNs >= MIN_NETWORK_INTERVAL_NS) {
                history.compare();
            }
            boolean standstill = waiter.standstills() != standstills;
            if (2 * intervalNs == MAX_INTERVAL_NS || (intervalNs == MAX_INTERVAL_NS && standstill)) {
                peers.job.abortIfUnwinding(peers.myPe, standstill);
            }
            intervalNs = Math.min(MAX_INTERVAL_NS, 2 * intervalNs);
            compareAtNs = nowNs + intervalNs;
        }
    }

    public ReductionAccumulator accumulator(ReduceOp op, ElementType type) {
        ReductionAccumulator accumulator = accumulators[type.ordinal()];
        if (accumulator == null) {
            accumulator = new ReductionAccumulator(type);
            accumulators[type.ordinal()] = accumulator;
        }
        return accumulator.using(op);
    }

    /** Like {@link #keep}, but allocates the exact size, and throws {@link HeapFullException} instead of aborting the job. */
    public long keepExactly(long bytes) {
        long offset = allocate(bytes);
        adopt(offset, bytes);
        return offset;
    }

    /** Returns the offset of zeroed memory, which the caller passes to {@link #free} or {@link #adopt}. */
    public long allocate(long bytes) {
        return peers.system.allocate(bytes, CollectiveGroup.LINE);
    }

    public void free(long offset, long bytes) {
        peers.system.free(offset, bytes);
    }

    /** Frees this memory when the team ends. */
    public void adopt(long offset, long bytes) {
        frees.add(() -> free(offset, bytes));
    }

    /** Returns the offset of zeroed memory that lasts as long as the team. */
    long keep(long bytes) {
        ScratchMemory kept = new ScratchMemory(peers);
        frees.add(kept::release);
        return kept.atLeast(bytes);
    }

    void copy(long dest, long source, long bytes) {
        if (dest != source) {
            Memory.write(heap, dest, heap, source, bytes);
        }
    }

    /** Returns the offset of memory that lasts as long as the team, or {@link #NO_MEMORY}. */
    long tryKeep(int bytes) {
        if (!peers.optionalBytes.tryAcquire(bytes)) {
            return NO_MEMORY;
        }
        try {
            long offset = keepExactly(bytes);
            frees.add(() -> peers.optionalBytes.release(bytes));
            return offset;
        } catch (HeapFullException e) {
            peers.optionalBytes.release(bytes);
            return NO_MEMORY;
        }
    }

    public void release() {
        scratch.release();
        partial.release();
        bounce.release();
        frees.forEach(Runnable::run);
        frees.clear();
    }
}
