package io.jshmem.runtime.collective;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.spi.ElementType;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the groups of one team share on this PE: scratch memory, accumulators and the wait loop. */
final class Workspace {
    /** Large operations that need scratch memory go through it in segments of this size. */
    static final long SEGMENT = 1 << 20;

    static final long NO_MEMORY = -1;

    /** Every kind of wait gets this far before its rounds stop counting. */
    private static final int LONG_WAIT_ROUNDS = 64;

    final Fabric fabric;
    final MemorySegment heap;
    private final Waiter waiter;
    private final Runnable watch;
    private final @Nullable Combiner[] combiners = new Combiner[ElementType.values().length];
    private final List<Runnable> frees = new ArrayList<>();
    private final Scratch scratch;
    private final Scratch carry;

    /** Creates a workspace whose long waits run {@code watch} now and then. */
    Workspace(Fabric fabric, Runnable watch) {
        this.fabric = fabric;
        this.heap = fabric.ownHeap();
        this.waiter = fabric.waiter();
        this.watch = watch;
        this.scratch = new Scratch(fabric);
        this.carry = new Scratch(fabric);
    }

    /** Waits until a counter has reached a value, and returns what it holds. Its writer is {@code nearby} if it shares memory. */
    long await(MemorySegment memory, long offset, long atLeast, boolean nearby) {
        int round = 0;
        long seen = Memory.load(memory, offset, Long.BYTES);
        while (seen < atLeast) {
            round = waiter.idle(round, nearby ? Waiter.Wait.NEARBY : Waiter.Wait.BLOCKED);
            if (round > LONG_WAIT_ROUNDS) {
                watch.run();
            }
            seen = Memory.load(memory, offset, Long.BYTES);
        }
        waiter.done(round);
        return seen;
    }

    Combiner combiner(ReduceOp op, ElementType type) {
        Combiner combiner = combiners[type.ordinal()];
        if (combiner == null) {
            combiner = new Combiner(type);
            combiners[type.ordinal()] = combiner;
        }
        return combiner.using(op);
    }

    /** Returns the offset of at least this much memory that peers can write. It does not keep its content. */
    long scratch(long bytes) {
        return scratch.atLeast(bytes);
    }

    /** As {@link #scratch}, for what one level of a collective hands to the next while both use that. */
    long carry(long bytes) {
        return carry.atLeast(bytes);
    }

    /** Returns the offset of zeroed memory that lasts as long as the team. */
    long keep(long bytes) {
        Scratch kept = new Scratch(fabric);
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
        if (!fabric.optionalBytes().tryAcquire(bytes)) {
            return NO_MEMORY;
        }
        try {
            long offset = fabric.system().allocate(bytes, Group.LINE);
            frees.add(() -> {
                fabric.system().free(offset, bytes);
                fabric.optionalBytes().release(bytes);
            });
            return offset;
        } catch (HeapFullException e) {
            fabric.optionalBytes().release(bytes);
            return NO_MEMORY;
        }
    }

    void release() {
        scratch.release();
        carry.release();
        frees.forEach(Runnable::run);
        frees.clear();
    }
}
