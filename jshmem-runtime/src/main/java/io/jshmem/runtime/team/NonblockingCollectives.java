package io.jshmem.runtime.team;

import io.jshmem.HeapFullException;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.PendingOperation;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A team's nonblocking collectives. They are the blocking algorithms, run in order by a worker thread or by a thread that
 * awaits them. They use a second team area, so that blocking collectives can overtake them.
 */
final class NonblockingCollectives {
    private final class Operation extends PendingOperation<Boolean> {
        private final CollectiveCall call;
        private final Runnable work;
        private @Nullable Throwable failure;
        private volatile boolean complete;

        Operation(CollectiveCall call, Runnable work) {
            super(peers);
            this.call = call;
            this.work = work;
        }

        @Override
        protected boolean advance() {
            return complete;
        }

        /** A caller that polls must let the worker run, which may need this very core. */
        @Override
        protected void afterFailedTest() {
            ThreadPauses.giveWay();
        }

        @Override
        protected boolean help() {
            if (!complete && !peers.waiter.isInHandler()) {
                runUntil(this);
            }
            return complete;
        }

        @Override
        protected Waiter.Awaited awaited() {
            return Waiter.Awaited.COLLECTIVE;
        }

        @Override
        protected CallKind kind() {
            return CallKind.NONBLOCKING;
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
    private final Queue<Operation> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock running = new ReentrantLock();
    private final AtomicBoolean workerScheduled = new AtomicBoolean();
    private volatile @Nullable Operation last;
    private @Nullable HierarchicalCollectives algorithms;

    NonblockingCollectives(TeamRegistry teams, TeamEngine team) {
        this.teams = teams;
        this.peers = teams.peers;
        this.team = team;
        this.work = new CollectiveWorkspace(peers, team.history);
        work.finishing = true;
    }

    /** Starts a collective on the second area. It runs when earlier ones, of any team, are done with its operands. */
    Request<?> start(
            long signature,
            long bytes,
            InFlightOperands.Operands operands,
            Consumer<HierarchicalCollectives> collective) {
        long stamp = team.guard.record(signature | CollectiveCall.STARTED, bytes);
        teams.operands.add(operands);
        return add(new CollectiveCall(signature | CollectiveCall.STARTED, bytes), () -> {
            try {
                work.stamp = stamp;
                work.await(() -> !teams.operands.conflictsWithEarlier(operands));
                collective.accept(algorithms != null ? algorithms : connect());
            } finally {
                teams.operands.remove(operands);
            }
        });
    }

    /** Queues a task after all collectives that were started. */
    Request<?> add(CollectiveCall call, Runnable task) {
        Operation operation = new Operation(call, task);
        last = operation;
        queue.add(operation);
        scheduleWorker();
        return operation;
    }

    /** Waits for all that was started, unless the caller is running the last of it. */
    void finish() {
        Operation operation = last;
        if (operation != null && !running.isHeldByCurrentThread()) {
            operation.finish(false);
        }
    }

    boolean isIdle() {
        Operation operation = last;
        return operation == null || operation.complete;
    }

    /** Runs once nobody writes to the team's areas any more. */
    void release() {
        work.release();
    }

    private void scheduleWorker() {
        if (!queue.isEmpty() && workerScheduled.compareAndSet(false, true)) {
            teams.workers.execute(() -> {
                peers.probes.markLibraryThread();
                running.lock();
                try {
                    workerScheduled.set(false);
                    runUntil(null);
                } finally {
                    running.unlock();
                }
            });
        }
    }

    /** Runs queued operations until the awaited one is complete, or all of them, unless another thread is running them. */
    private void runUntil(@Nullable Operation awaited) {
        if (!running.tryLock()) {
            return;
        }
        try {
            work.handlers = awaited != null ? CollectiveWorkspace.Handlers.ALWAYS : CollectiveWorkspace.Handlers.NEVER;
            for (Operation next; (awaited == null || !awaited.complete) && (next = queue.poll()) != null; ) {
                try {
                    next.work.run();
                } catch (RuntimeException | Error e) {
                    next.failure = e;
                }
                next.complete = true;
            }
            Throwable ofHandler = work.handlerFailure;
            work.handlerFailure = null;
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

    /** Each member publishes the offset of its second area in its first, and reads those of its partners. */
    private HierarchicalCollectives connect() {
        team.guard.connect();
        long area;
        try {
            area = work.keepExactly(team.topology.areaBytes());
        } catch (HeapFullException e) {
            throw peers.job.fail("PE " + peers.myPe + " has no memory for nonblocking collectives: " + e.getMessage());
        }
        Memory.release(work.heap, team.area() + TeamTopology.SECOND_AREA, area);
        algorithms =
                new HierarchicalCollectives(work, team.core, team.topology, member -> secondArea(team.core, member));
        return algorithms;
    }

    private long secondArea(ContextCore core, int member) {
        long word = team.areaOf(member) + TeamTopology.SECOND_AREA;
        work.await(() -> peers.poll(() -> core.atomic(AtomicOp.FETCH, word, Long.BYTES, 0, 0, member) != 0));
        return core.load(word, Long.BYTES, member);
    }
}
