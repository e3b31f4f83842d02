package io.jshmem.array;

import io.jshmem.Cmp;
import io.jshmem.Signal;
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
final class GhostExchange<J> {
    private final GhostPlan plan;
    private final SymmetricArray<?, J> memory;

    private final long inboxIndex;
    private final long inboxLength;
    private final Signal[] arrivals;
    private final int myPe;
    private long started;
    private long finished;

    /** {@code memory} holds the block from its start, and the two inboxes from {@code inboxIndex} to its end. */
    GhostExchange(GhostPlan plan, SymmetricArray<?, J> memory, long inboxIndex, SymmetricLongArray counters) {
        this.plan = plan;
        this.memory = memory;

        this.inboxIndex = inboxIndex;
        this.inboxLength = (memory.length() - inboxIndex) / 2;
        this.arrivals = new Signal[] {counters.signal(0), counters.signal(1)};
        this.myPe = memory.context().team().myPe();
    }

    /** Finishes the update in flight, if any, starts another and returns its number. */
    long start() {
        finish(started);
        long update = started + 1;
        for (int n = 0; n < plan.neighbours.size(); n++) {
            GhostPlan.Neighbour neighbour = plan.neighbours.get(n);
            for (int i = 0; i < neighbour.sends().size(); i++) {
                GhostPlan.Copy copy = neighbour.sends().get(i);
                copy.patch().put(memory, inbox(update) + copy.index(), memory, copy.blockIndex(), neighbour.pe());
            }
            memory.context().fence();
            arrivals(update).add(1, neighbour.pe());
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
