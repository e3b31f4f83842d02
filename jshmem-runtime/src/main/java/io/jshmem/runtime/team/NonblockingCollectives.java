package io.jshmem.runtime.team;

import io.jshmem.HeapFullException;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.PendingOperation;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives in the background. They are the blocking ones, run in order by a worker thread, or by a thread that
 * awaits them. They have a second area, so that blocking collectives can pass them.
 */
final class NonblockingCollectives {
    private final class Errand extends PendingOperation<Boolean> {
        private final CollectiveCall call;
        private final Runnable work;
        private @Nullable Throwable failure;
        private volatile boolean over;

        Errand(CollectiveCall call, Runnable work) {
            super(peers);
            this.call = call;
            this.work = work;
        }

        @Override
        protected boolean advance() {
            return over;
        }

        @Override
        protected boolean help() {
            if (!over && !peers.waiter().isInHandler()) {
                runUntil(this);
            }
            return over;
        }

        @Override
        protected Waiter.Awaited awaited() {
            return Waiter.Awaited.COLLECTIVE;
        }

        @Override
        protected Boolean result() {
            rethrow(failure);
            return true;
        }

        @Override
        public String toString() {
            return "a " + call + ", which every member of the team must start";
        }
    }

    private final TeamRegistry teams;
    private final PeerTable peers;
    private final TeamEngine team;
    private final CollectiveWorkspace work;
    private final Queue<Errand> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock running = new ReentrantLock();
    private final AtomicBoolean summoned = new AtomicBoolean();
    private volatile @Nullable Errand last;
    private @Nullable HierarchicalCollectives levels;

    NonblockingCollectives(TeamRegistry teams, TeamEngine team) {
        this.teams = teams;
        this.peers = teams.peers;
        this.team = team;
        this.work = new CollectiveWorkspace(peers, team.journal);
        work.finishing = true;
    }

    /** Starts a collective on the second area. It runs when earlier ones, of any team, are done with its operands. */
    Request<?> start(
            long signature,
            long bytes,
            InFlightOperands.Operands operands,
            Consumer<HierarchicalCollectives> collective) {
        long stamp = team.gate.note(signature | CollectiveCall.STARTED, bytes);
        teams.operands.add(operands);
        return add(new CollectiveCall(signature | CollectiveCall.STARTED, bytes), () -> {
            try {
                work.stamp = stamp;
                work.await(() -> !teams.operands.conflictsWithEarlier(operands));
                collective.accept(levels != null ? levels : connect());
            } finally {
                teams.operands.remove(operands);
            }
        });
    }

    /** Runs some work behind all that was started. */
    Request<?> add(CollectiveCall call, Runnable task) {
        Errand errand = new Errand(call, task);
        last = errand;
        queue.add(errand);
        summon();
        return errand;
    }

    /** Waits for all that was started, unless the caller is running the last of it. */
    void finish() {
        Errand errand = last;
        if (errand != null && !running.isHeldByCurrentThread()) {
            errand.finish(false);
        }
    }

    boolean isIdle() {
        Errand errand = last;
        return errand == null || errand.over;
    }

    /** Runs once nobody writes to the team's areas any more. */
    void release() {
        work.release();
    }

    private void summon() {
        if (!queue.isEmpty() && summoned.compareAndSet(false, true)) {
            teams.workers.execute(() -> {
                running.lock();
                try {
                    summoned.set(false);
                    runUntil(null);
                } finally {
                    running.unlock();
                }
            });
        }
    }

    /** Runs errands until one is over, or all, unless another thread is at it. */
    private void runUntil(@Nullable Errand awaited) {
        if (!running.tryLock()) {
            return;
        }
        try {
            work.handlers = awaited != null ? CollectiveWorkspace.Handlers.ALWAYS : CollectiveWorkspace.Handlers.NEVER;
            for (Errand next; (awaited == null || !awaited.over) && (next = queue.poll()) != null; ) {
                try {
                    next.work.run();
                } catch (RuntimeException | Error e) {
                    next.failure = e;
                }
                next.over = true;
            }
            Throwable ofHandler = work.interrupted;
            work.interrupted = null;
            rethrow(ofHandler);
        } finally {
            running.unlock();
        }
    }

    private static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw (RuntimeException) failure;
        }
    }

    /** Each member shows its second area in its first, and looks at its partners'. */
    private HierarchicalCollectives connect() {
        team.gate.connect();
        long area;
        try {
            area = work.keepExactly(team.placement.areaBytes());
        } catch (HeapFullException e) {
            throw peers.job()
                    .fail("PE " + peers.myPe() + " has no memory for nonblocking collectives: " + e.getMessage());
        }
        Memory.release(work.heap, team.area() + TeamTopology.SECOND_AREA, area);
        levels = new HierarchicalCollectives(work, team.core, team.placement, member -> secondArea(team.core, member));
        return levels;
    }

    private long secondArea(ContextCore core, int member) {
        long word = team.areaOf(member) + TeamTopology.SECOND_AREA;
        work.await(() -> core.atomic(AtomicOp.FETCH, word, Long.BYTES, 0, 0, member) != 0);
        return core.load(word, Long.BYTES, member);
    }
}
