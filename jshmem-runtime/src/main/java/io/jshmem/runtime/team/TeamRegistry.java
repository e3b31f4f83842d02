package io.jshmem.runtime.team;

import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the teams of one PE share, and their end at finalize. */
public final class TeamRegistry {
    private static final int MAX_PLATFORM_WORKERS = 4;

    final PeerTable peers;
    final List<CallObserver> observers;
    final int aggregateBytes;
    final Set<TeamEngine> live = ConcurrentHashMap.newKeySet();

    final InFlightOperands operands = new InFlightOperands();
    final Set<MessageEngine> messengers = ConcurrentHashMap.newKeySet();

    /**
     * Has a thread for each team with collectives in the background, and none before the first. Teams cannot share one, since
     * their members may start them in different orders. Past a few platform threads, the rest are virtual.
     */
    final ExecutorService workers;

    private final ExecutorService virtualWorkers;

    /** {@code aggregateBytes} is the largest batch of an aggregator. */
    public TeamRegistry(PeerTable peers, List<CallObserver> observers, int aggregateBytes) {
        this.peers = peers;
        this.observers = observers;
        this.aggregateBytes = aggregateBytes;
        String name = "jshmem-collectives-" + peers.myPe;
        this.virtualWorkers = Executors.newThreadPerTaskExecutor(task -> Thread.ofVirtual()
                .inheritInheritableThreadLocals(false)
                .name(name)
                .unstarted(task));
        this.workers = new ThreadPoolExecutor(
                0,
                MAX_PLATFORM_WORKERS,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                Thread.ofPlatform()
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .name(name)
                        .factory(),
                (task, _) -> virtualWorkers.execute(task));
    }

    /** Makes a team at init, when the members have made the same allocations and so put its area at one offset. */
    public TeamEngine predefined(int[] members) {
        TeamEngine team = new TeamEngine(this, members);
        team.connect(team.area(), _ -> team.area());
        return team;
    }

    /** Waits until every PE finalizes, and aborts the job if one of them waits for this PE, or made other calls, in any team. */
    public void finish(TeamEngine world) {
        if (!peers.waiter.hasServers()) {
            // Otherwise a handler may yet receive.
            messengers.forEach(MessageEngine::dropExcess);
        }
        List<TeamEngine> unconfirmed = new ArrayList<>();
        for (TeamEngine team : live) {
            // If this PE finalized before connecting, the other members would conclude that it never will.
            world.work.await(() -> !team.isConnecting());
            if (team != world && team.recordFinalize()) {
                unconfirmed.add(team);
            }
        }
        world.sync(Routine.FINALIZE);
        unconfirmed.forEach(team -> team.history.compare());
        messengers.forEach(MessageEngine::empty);
        live.forEach(TeamEngine::closeAggregators);
        // A handler that runs on another thread has yet to count its items.
        world.work.await(() -> !peers.waiter.isHandlingElsewhere());
        stop();
        messengers.forEach(MessageEngine::reportCounts);
    }

    /** Waits, inside a collective, until nothing that this PE has started needs a block of its heap. */
    void awaitUnused(CollectiveWorkspace work, long offset, long bytes) {
        operands.await(work, work.heap, offset, bytes, 0, 0);
        for (MessageEngine messages : messengers) {
            work.await(() -> messages.letGo(work.heap.asSlice(offset, bytes)));
        }
        if (peers.hasNetwork()) {
            peers.quietContexts();
        }
    }

    /** Stops the nonblocking collectives, which can no longer be awaited. */
    public void stop() {
        peers.waiter.stop();
        workers.shutdown();
        virtualWorkers.shutdown();
        // A worker that is slower than this finds the heap closed, and throws.
        for (ExecutorService pool : List.of(workers, virtualWorkers)) {
            Uninterruptibly.await(
                    left -> pool.awaitTermination(left.toNanos(), TimeUnit.NANOSECONDS), Duration.ofSeconds(1));
        }
    }
}
