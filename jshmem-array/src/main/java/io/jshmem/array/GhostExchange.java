package io.jshmem.array;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricLongArray;
import java.util.List;

/**
 * Carries out a {@link GhostPlan}. An update starts by putting this PE's edges into its neighbours' inboxes, and finishes by
 * copying its own inbox into its ghost cells, which no other PE ever writes.
 *
 * <p>Even and odd updates have an inbox and an arrival counter each. Two are enough: a PE starts update n + 2 only after
 * finishing n + 1, which each neighbour started only after finishing n.
 */
final class GhostExchange<A extends SymmetricArray<A, J>, J> {
    /** Two inboxes and an outbox, each as long as the longest inbox of any PE. */
    static final int BUFFERS = 3;

    private final GhostPlan plan;
    private final A memory;

    private final long inboxIndex;
    private final long inboxLength;
    private final long outboxIndex;

    /** Whether each neighbour shares memory with this PE. */
    private final boolean[] mapped;

    private final Signal[] arrivals;
    private final int myPe;
    private long started;
    private long finished;

    /** {@code memory} holds the block from its start, and the buffers from {@code inboxIndex} to its end. */
    GhostExchange(GhostPlan plan, A memory, long inboxIndex, SymmetricLongArray counters) {
        this.plan = plan;
        this.memory = memory;

        this.inboxIndex = inboxIndex;
        this.inboxLength = (memory.length() - inboxIndex) / BUFFERS;
        this.outboxIndex = inboxIndex + 2 * inboxLength;
        this.mapped = new boolean[plan.neighbours.size()];
        for (int n = 0; n < mapped.length; n++) {
            mapped[n] = memory.segmentAt(plan.neighbours.get(n).pe()).isPresent();
        }
        this.arrivals = new Signal[] {counters.signal(0), counters.signal(1)};
        this.myPe = memory.context().team().myPe();
    }

    /** Finishes the update in flight, if any, starts another and returns its number. */
    long start() {
        finish(started);
        long update = started + 1;
        for (int n = 0; n < plan.neighbours.size(); n++) {
            send(update, plan.neighbours.get(n).sends(), plan.neighbours.get(n).pe(), mapped[n]);
        }
        copyIntoGhosts(plan.wraps, 0);
        started = update;
        return update;
    }

    void finish(long update) {
        while (!tryFinish(update)) {
            arrivals(update).waitUntil(Cmp.GE, expected(update));
        }
    }

    /** Any thread may finish an update, but only one may start them. */
    synchronized boolean tryFinish(long update) {
        if (finished < update && arrivals(update).test(Cmp.GE, expected(update))) {
            copyIntoGhosts(plan.receives, inbox(update));
            finished = update;
        }
        return finished >= update;
    }

    /** Finishes the update in flight, if any. */
    void finish() {
        finish(started);
    }

    /** Over a network, one contiguous message is faster than a strided one for each piece, even with the copy that packs it. */
    private void send(long update, List<GhostPlan.Copy> copies, int pe, boolean mapped) {
        long first = copies.getFirst().index();
        long length = 0;
        for (int i = 0; i < copies.size(); i++) {
            GhostPlan.Copy copy = copies.get(i);
            long index = mapped ? inbox(update) + copy.index() : outboxIndex + length;
            copy.patch().put(memory, index, memory, copy.blockIndex(), mapped ? pe : myPe);
            length += copy.patch().size();
        }
        if (mapped) {
            memory.context().fence();
            arrivals(update).add(1, pe);
        } else {
            memory.putSignal(inbox(update) + first, memory, outboxIndex, length, arrivals(update), SignalOp.ADD, 1, pe);
        }
    }

    private void copyIntoGhosts(List<GhostPlan.Copy> copies, long origin) {
        for (int i = 0; i < copies.size(); i++) {
            GhostPlan.Copy copy = copies.get(i);
            copy.patch().get(memory, origin + copy.index(), memory, copy.blockIndex(), myPe);
        }
    }

    private long inbox(long update) {
        return inboxIndex + update % 2 * inboxLength;
    }

    private Signal arrivals(long update) {
        return arrivals[(int) (update % 2)];
    }

    private long expected(long update) {
        return (update + 1) / 2 * plan.neighbours.size();
    }
}
