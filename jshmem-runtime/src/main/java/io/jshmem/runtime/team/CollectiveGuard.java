package io.jshmem.runtime.team;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.CollectiveWorkspace.Handlers;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.core.FlightRecorderEvents;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.spi.TeamCore;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way into a team's collectives: one thread at a time, and each call is noted, observed and traced. */
final class CollectiveGuard {
    /** A collective in progress. Closing it lets the next one start. A guard has one instance, so entering allocates nothing. */
    record Scope(CollectiveGuard guard, HierarchicalCollectives levels) implements AutoCloseable {
        @Override
        public void close() {
            guard.leave();
        }
    }

    private final PeerTable peers;
    private final TeamCore team;
    private final CallHistory journal;
    private final CollectiveWorkspace work;
    private final CallObserver[] observers;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile @Nullable Scope scope;
    private @Nullable Supplier<HierarchicalCollectives> meeting;
    private final Object meetingLock = new Object();
    private @Nullable Object event;
    private volatile boolean released;

    CollectiveGuard(
            PeerTable peers,
            TeamCore team,
            CallHistory journal,
            CollectiveWorkspace work,
            List<CallObserver> observers) {
        this.peers = peers;
        this.team = team;
        this.journal = journal;
        this.work = work;
        this.observers = observers.toArray(CallObserver[]::new);
    }

    void open(HierarchicalCollectives connected) {
        scope = new Scope(this, connected);
    }

    /** Leaves it to the first collective to find the other members. */
    void openOnFirstUse(Supplier<HierarchicalCollectives> meeting) {
        this.meeting = meeting;
    }

    void close() {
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
        if (connected == null || observers.length > 0 || peers.trace().isOn()) {
            return enterSlowly(signature, bytes);
        }
        work.stamp = journal.note(signature, bytes);
        return connected;
    }

    private void leave() {
        if (event != null) {
            FlightRecorderEvents.end(event);
            event = null;
        }
        busy.setRelease(false);
    }

    /** Notes a collective that waits for nobody here, and returns its stamp. */
    long note(long signature, long bytes) {
        take();
        try {
            observe(signature, bytes, null);
            return journal.note(signature, bytes);
        } finally {
            leave();
        }
    }

    /** Passes a collective that has no data. Only for the observers does it wait for the other members. */
    void passEmpty(long signature) {
        if (observers.length > 0) {
            enter(signature, 0).close();
        } else {
            note(signature, 0);
        }
    }

    /**
     * Notes that this PE finalizes, unless a thread is in a collective, so that members which wait for it find out. Tells
     * whether only their journals can show that they made the same last call.
     */
    boolean noteFinalize() {
        if (work.interrupted != null) {
            take();
        }
        if (released || !busy.compareAndSet(false, true)) {
            return false;
        }
        boolean unconfirmed = journal.isUnconfirmed();
        journal.note(Routine.FINALIZE.plain(), 0);
        leave();
        return unconfirmed;
    }

    /** Returns the groups, after waiting for the other members if this is an active set's first collective. */
    Scope connect() {
        synchronized (meetingLock) {
            if (scope == null) {
                open(requireNonNull(meeting).get());
            }
            return requireNonNull(scope);
        }
    }

    boolean isConnected() {
        return scope != null;
    }

    private void take() {
        peers.job().check();
        if (released || work.interrupted != null || !busy.compareAndSet(false, true)) {
            throw refusal();
        }
    }

    private RuntimeException refusal() {
        if (work.interrupted != null) {
            return peers.job()
                    .fail("a handler threw while PE " + peers.myPe() + " was in a collective, which cannot be taken up"
                            + " again: " + work.interrupted);
        }
        return new IllegalStateException(
                released
                        ? "the team was used after it was destroyed, or the active set after its pSync was freed"
                        : peers.waiter().isInHandler()
                                ? "a handler must not call a collective; note what is to be done, and do it after drain"
                                : "two threads of PE " + peers.myPe() + " are in collectives of one team at once"
                                        + " (barrierAll and heap calls belong to the world team); give each thread a"
                                        + " team of its own");
    }

    private Scope enterSlowly(long signature, long bytes) {
        try {
            event = peers.trace().collective(new CollectiveCall(signature, bytes).traceName(), team.nPes(), bytes);
            long stamp = journal.note(signature, bytes);
            Scope connected = connect();
            // The observers confer under one stamp whatever the call, so that they can name what differs.
            work.stamp = 0;
            observe(signature, bytes, (first, second) -> {
                long[] words = connected.levels.words.gatherAll(first, second);
                // All members are here now. Handlers that ran in the further waits would hide a missing drain.
                work.handlers =
                        new CollectiveCall(signature, bytes).kind() == Routine.DRAIN ? work.handlers : Handlers.NEVER;
                return words;
            });
            work.stamp = stamp;
            return connected;
        } catch (RuntimeException | Error e) {
            leave();
            throw e;
        }
    }

    private void observe(long signature, long bytes, CallObserver.@Nullable Conference conference) {
        for (CallObserver observer : observers) {
            observer.before(team, new CollectiveCall(signature, bytes), conference);
        }
    }
}
