package io.jshmem.runtime.team;

import static java.util.Objects.requireNonNull;

import io.jshmem.Region;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.CollectiveWorkspace.Handlers;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.spi.TeamCore;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The entry to a team's collectives. It admits one thread at a time, and records, observes and traces each call. */
final class CollectiveGuard {
    /** A collective in progress. Closing it lets the next one start. A guard has one instance, so entering allocates nothing. */
    record Scope(CollectiveGuard guard, HierarchicalCollectives algorithms) implements AutoCloseable {
        @Override
        public void close() {
            Region probe = guard.probe;
            guard.leave();
            if (probe != null) {
                probe.close();
            }
        }
    }

    private final PeerTable peers;
    private final TeamCore team;
    private final CallHistory history;
    private final CollectiveWorkspace work;
    private final CallObserver[] observers;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile @Nullable Scope scope;
    private @Nullable Supplier<HierarchicalCollectives> connector;
    private final Object connectLock = new Object();
    private @Nullable Region probe;
    private volatile boolean released;

    CollectiveGuard(
            PeerTable peers,
            TeamCore team,
            CallHistory history,
            CollectiveWorkspace work,
            List<CallObserver> observers) {
        this.peers = peers;
        this.team = team;
        this.history = history;
        this.work = work;
        this.observers = observers.toArray(CallObserver[]::new);
    }

    void open(HierarchicalCollectives connected) {
        scope = new Scope(this, connected);
    }

    /** Defers connecting to the other members until the first collective. */
    void openOnFirstUse(Supplier<HierarchicalCollectives> connector) {
        this.connector = connector;
    }

    void markDestroyed() {
        released = true;
    }

    /** Enters a collective. The caller must close the result. */
    Scope enter(long signature, long bytes) {
        return enter(signature, bytes, Handlers.AT_STANDSTILL);
    }

    Scope enter(long signature, long bytes, Handlers handlers) {
        take();
        work.handlers = handlers;
        Scope connected = scope;
        if (connected == null || observers.length > 0 || peers.probes.isOn()) {
            return enterSlowPath(signature, bytes);
        }
        work.stamp = history.record(signature, bytes);
        return connected;
    }

    private void leave() {
        probe = null;
        busy.setRelease(false);
    }

    /** Records a collective that waits for nobody here, and returns its stamp. */
    long record(long signature, long bytes) {
        take();
        try {
            count(new CollectiveCall(signature, bytes));
            observe(signature, bytes, null);
            return history.record(signature, bytes);
        } finally {
            leave();
        }
    }

    /** Handles a collective that has no data. It waits for the other members only if there are observers. */
    void recordEmpty(long signature) {
        if (observers.length > 0) {
            enter(signature, 0).close();
        } else {
            record(signature, 0);
        }
    }

    /**
     * Records that this PE finalizes, unless a thread is in a collective, so that members which wait for it find out. Tells
     * whether the call histories must be compared to confirm that all members made the same last call.
     */
    boolean recordFinalize() {
        if (work.handlerFailure != null) {
            take();
        }
        if (released || !busy.compareAndSet(false, true)) {
            return false;
        }
        boolean unconfirmed = history.isUnconfirmed();
        history.record(Routine.FINALIZE.plain(), 0);
        leave();
        return unconfirmed;
    }

    /** Returns the scope, after waiting for the other members if this is an active set's first collective. */
    Scope connect() {
        synchronized (connectLock) {
            if (scope == null) {
                open(requireNonNull(connector).get());
            }
            return requireNonNull(scope);
        }
    }

    boolean isConnected() {
        return scope != null;
    }

    private void take() {
        peers.job.check();
        if (released || work.handlerFailure != null || !busy.compareAndSet(false, true)) {
            throw entryFailure();
        }
    }

    private RuntimeException entryFailure() {
        if (work.handlerFailure != null) {
            return peers.job.fail("a handler threw while PE " + peers.myPe + " was in a collective, which cannot be"
                    + " resumed: " + work.handlerFailure);
        }
        return new IllegalStateException(
                released
                        ? "the team was used after it was destroyed, or the active set after its pSync was freed"
                        : peers.waiter.isInHandler()
                                ? "a handler must not call a collective; record the work, and do it after drain"
                                : "two threads of PE " + peers.myPe + " are in collectives of one team at once"
                                        + " (barrierAll and collective allocations belong to the world team); give each thread a"
                                        + " team of its own");
    }

    private Scope enterSlowPath(long signature, long bytes) {
        try {
            CollectiveCall call = new CollectiveCall(signature, bytes);
            count(call);
            probe = peers.probes.collective(call.profileKind(), team.nPes(), bytes);
            long stamp = history.record(signature, bytes);
            Scope connected = connect();
            // The observers use a fixed stamp, so that they can still communicate when the calls differ.
            work.stamp = 0;
            observe(signature, bytes, (first, second) -> {
                long[] words = connected.algorithms.metadata.gatherAll(first, second);
                // All members are here now. Handlers that ran in the further waits would hide a missing drain.
                work.handlers = call.kind() == Routine.DRAIN ? work.handlers : Handlers.NEVER;
                return words;
            });
            work.stamp = stamp;
            return connected;
        } catch (RuntimeException | Error e) {
            if (probe != null) {
                probe.close();
            }
            leave();
            throw e;
        }
    }

    private void count(CollectiveCall call) {
        peers.probes.count(call.profileKind(), Probes.NO_PE, call.movedBytes());
    }

    private void observe(long signature, long bytes, CallObserver.@Nullable Exchange exchange) {
        for (CallObserver observer : observers) {
            observer.before(team, new CollectiveCall(signature, bytes), exchange);
        }
    }
}
