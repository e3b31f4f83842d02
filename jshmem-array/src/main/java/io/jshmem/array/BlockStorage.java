package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The symmetric memory of a distributed array, and the one-sided transfers of boxes that have been checked. */
final class BlockStorage<A extends SymmetricArray<A, J>, J> {
    final Shmem shmem;
    final Partition partition;
    final Box ownBox;
    final Box storedBox;
    final ElementType type;
    final GhostExchange<A, J> ghosts;

    /** The cells of {@link #storedBox}. */
    final A block;

    /** Room for the largest block, one element for a reduction, and the buffers of the ghost exchange. */
    private final A memory;

    private final A reduced;
    private final SymmetricLongArray counters;
    private final ThreadLocal<PatchCursor> cursors;

    /** Each nonblocking get has a view on a context of its own, so that awaiting it does not wait for later ones. */
    private final Queue<A> idleViews = new ConcurrentLinkedQueue<>();

    private final Map<A, Pending<J>> getsInFlight = new ConcurrentHashMap<>();

    /** Collective. */
    @SuppressWarnings("ThreadLocalUsage") // A cursor belongs to one array.
    BlockStorage(Shmem shmem, Distribution distribution, ElementType type, LongFunction<A> allocator) {
        String difference = Agreement.difference(shmem, distribution.toString());
        if (difference != null) {
            throw new IllegalArgumentException(
                    "all PEs must create an array with the same distribution: " + difference);
        }
        Partition blocks = new Partition(distribution, shmem.nPes());
        this.shmem = shmem;
        this.type = type;
        this.partition = blocks;
        this.ownBox = blocks.boxOf(shmem.myPe());
        this.storedBox = blocks.storedBoxOf(shmem.myPe());
        this.cursors = ThreadLocal.withInitial(() -> new PatchCursor(blocks, type));
        GhostPlan plan = new GhostPlan(blocks, type, shmem.myPe());
        long largestBlock = blocks.storedBoxOf(0).size();
        this.memory = allocator.apply(
                largestBlock + 1 + GhostExchange.BUFFERS * shmem.world().reduce(ReduceOp.MAX, plan.inboxLength));
        try {
            this.counters = shmem.heap().allocateLongs(2);
        } catch (HeapFullException e) {
            shmem.heap().free(memory);
            throw e;
        }
        this.block = memory.slice(0, storedBox.size());
        this.reduced = memory.slice(largestBlock, 1);
        this.ghosts = new GhostExchange<>(plan, memory, largestBlock + 1, counters);
    }

    void get(Box box, J out) {
        PatchCursor part = firstPart(box, null);
        if (part.hasOnePart()) {
            part.patch.get(memory, part.index, out, 0, part.pe);
        } else {
            startGets(memory, part, out);
            shmem.quiet();
        }
        part.inUse = false;
    }

    Pending<J> startGet(Box box, J out) {
        A idle = idleViews.poll();
        A view = idle != null ? idle : memory.on(shmem.createContext());
        PatchCursor part = firstPart(box, null);
        startGets(view, part, out);
        part.inUse = false;
        Pending<J> pending = new PolledPending<>(shmem, "a get of a box", () -> tryFinishGet(view), out);
        getsInFlight.put(view, pending);
        // Through shared memory it is complete already, and its context is free for the next.
        boolean _ = pending.test();
        return pending;
    }

    /** Stores the values if {@code op} is null. */
    void write(@Nullable ReduceOp op, Box box, J values) {
        PatchCursor part = firstPart(box, null);
        do {
            int offset = (int) part.localOffset;
            if (op == null) {
                part.patch.put(memory, part.index, values, offset, part.pe);
            } else {
                part.patch.accumulate(op, memory, part.index, values, offset, part.pe);
            }
        } while (part.next());
        part.inUse = false;
    }

    /** Gets a box into a segment, in which its first cell is element {@code offset}. */
    void get(Box box, MemorySegment out, long offset, long[] strides) {
        PatchCursor part = firstPart(box, strides);
        do {
            part.patch.getNbi(memory, part.index, out, offset + part.localOffset, part.pe);
        } while (part.next());
        part.inUse = false;
        shmem.quiet();
    }

    void put(Box box, MemorySegment values, long[] strides) {
        PatchCursor part = firstPart(box, strides);
        do {
            part.patch.put(memory, part.index, values, part.localOffset, part.pe);
        } while (part.next());
        part.inUse = false;
    }

    /** Combines the cells of all PEs, and returns the result as the only element of a Java array. Collective. */
    J reduce(ReduceOp op) {
        reduced.fillIdentity(op);
        long length = runLength();
        runStarts().forEach(start -> block.reduceLocal(op, start, length, reduced));
        shmem.world().reduce(op, reduced, reduced);
        return reduced.toArray();
    }

    void awaitGets() {
        getsInFlight.values().forEach(Pending::await);
    }

    /** A barrier that also completes this PE's nonblocking gets of boxes. */
    void barrier() {
        awaitGets();
        shmem.barrierAll();
    }

    void free() {
        ghosts.finish();
        awaitGets();
        idleViews.forEach(view -> view.context().close());
        shmem.heap().free(counters);
        shmem.heap().free(memory);
    }

    /** Returns the number of this PE's own cells that lie side by side. */
    long runLength() {
        return partition.ghostWidth == 0 ? ownBox.size() : ownBox.length(ownBox.dimensions() - 1);
    }

    /** Returns the index in {@link #block} of each run of this PE's own cells. */
    LongStream runStarts() {
        long cells = ownBox.size();
        long length = runLength();
        return LongStream.iterate(0, cell -> cell < cells, cell -> cell + length)
                .map(cell -> storedBox.positionOf(ownBox.indexAt(cell)));
    }

    private void startGets(A view, PatchCursor part, J out) {
        do {
            part.patch.getNbi(view, part.index, out, (int) part.localOffset, part.pe);
        } while (part.next());
    }

    private boolean tryFinishGet(A view) {
        if (!view.context().tryQuiet()) {
            return false;
        }
        getsInFlight.remove(view);
        idleViews.add(view);
        return true;
    }

    /** Null strides mean that the caller stores the box without gaps. A cursor that an exception leaves in use is replaced. */
    private PatchCursor firstPart(Box box, long @Nullable [] localStrides) {
        PatchCursor cursor = cursors.get();
        if (cursor.inUse) {
            cursor = new PatchCursor(partition, type);
            cursors.set(cursor);
        }
        cursor.inUse = true;
        if (localStrides == null) {
            box.strides(cursor.localStrides);
        } else {
            System.arraycopy(localStrides, 0, cursor.localStrides, 0, localStrides.length);
        }
        cursor.start(box);
        return cursor;
    }
}
