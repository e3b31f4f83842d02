package io.jshmem.runtime.collective;

import io.jshmem.HeapFullException;
import io.jshmem.runtime.core.Fabric;
import io.jshmem.runtime.core.Outstanding;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Task;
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
final class Errands {
    private final class Errand extends Outstanding<Boolean> {
        private final Call call;
        private final Runnable work;
        private @Nullable Throwable failure;
        private volatile boolean over;

        Errand(Call call, Runnable work) {
            super(fabric);
            this.call = call;
            this.work = work;
        }

        @Override
        protected boolean advance() {
            return over;
        }

        @Override
        protected boolean help() {
            if (!over && !fabric.waiter().isInHandler()) {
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

    private final Teams teams;
    private final Fabric fabric;
    private final TeamEngine team;
    private final Workspace work;
    private final Queue<Errand> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock running = new ReentrantLock();
    private final AtomicBoolean summoned = new AtomicBoolean();
    private volatile @Nullable Errand last;
    private @Nullable Levels levels;

    Errands(Teams teams, TeamEngine team) {
        this.teams = teams;
        this.fabric = teams.fabric;
        this.team = team;
        this.work = new Workspace(fabric, team.journal);
        work.finishing = true;
    }

    /** Starts a collective on the second area. It runs when earlier ones, of any team, are done with its operands. */
    Task<?> start(long signature, long bytes, OperandTracker.Operands operands, Consumer<Levels> collective) {
        long stamp = team.gate.note(signature | Call.STARTED, bytes);
        teams.operands.add(operands);
        return add(new Call(signature | Call.STARTED, bytes), () -> {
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
    Task<?> add(Call call, Runnable task) {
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
            work.handlers = awaited != null ? Workspace.Handlers.ALWAYS : Workspace.Handlers.NEVER;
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
    private Levels connect() {
        team.gate.connect();
        long area;
        try {
            area = work.keepExactly(team.placement.areaBytes());
        } catch (HeapFullException e) {
            throw fabric.job()
                    .fail("PE " + fabric.myPe() + " has no memory for nonblocking collectives: " + e.getMessage());
        }
        Memory.release(work.heap, team.area() + TeamPlacement.SECOND_AREA, area);
        levels = new Levels(work, team.core, team.placement, member -> secondArea(team.core, member));
        return levels;
    }

    private long secondArea(ContextCore core, int member) {
        long word = team.areaOf(member) + TeamPlacement.SECOND_AREA;
        work.await(() -> core.atomic(AtomicOp.FETCH, word, Long.BYTES, 0, 0, member) != 0);
        return core.load(word, Long.BYTES, member);
    }
}
