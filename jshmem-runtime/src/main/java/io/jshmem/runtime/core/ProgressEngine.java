package io.jshmem.runtime.core;

import io.jshmem.Region;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.Waiter;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a PE does for others while it waits. Every wait moves messages. A wait that serves also runs the program's
 * handlers, one thread at a time.
 */
public final class ProgressEngine implements Waiter {
    /** Moves messages, and says so with {@link #onMoved}. */
    public interface Poller {
        /** Does what it can without waiting for another PE. */
        void advance();
    }

    /** Work that runs the program's handlers. */
    public interface Server {
        /** A quick hint, which any thread may ask for, that {@link #advance} would find work. */
        boolean hasWork(boolean pushing);
        /** Tells whether there was any work. A caller that is {@code pushing} will soon add to what has gathered. */
        boolean advance(boolean pushing);
        /** Runs within {@link #advance}, when that has added to a backlog of so many bytes, which may be another server's. */
        void onBacklog(LongSupplier bytes);
    }

    /** A wait that is still spinning looks at the messages in one round of so many, so that it ends without delay. */
    private static final int SPINS_PER_POLL = 16;

    private static final int SPINNING_ROUNDS = 64;

    /** Up to so many pollers or servers, a round of a wait visits them all. More take turns, so that many teams slow no barrier. */
    private static final int ALWAYS_VISITED = 8;

    private final Waiter waiter;
    private final JobState job;
    private final Probes probes;
    private final ReentrantLock handling = new ReentrantLock();
    private final PollingTurn servingTurn = new PollingTurn();
    private final PollingTurn plainTurn = new PollingTurn();
    private volatile Poller[] pollers = {};
    private volatile Server[] servers = {};
    private volatile boolean stopped;
    private volatile Thread lastServing = Thread.currentThread();

    /** The server that holds {@link #handling}. */
    private @Nullable Server serving;

    /** Hints, so threads may race on them. */
    private int spins;

    private int nextPoller;
    private int nextServer;
    private boolean moved;
    private long moves;

    ProgressEngine(Waiter waiter, JobState job, Probes probes) {
        this.probes = probes;
        this.waiter = waiter;
        this.job = job;
    }

    public synchronized void addPoller(Poller poller) {
        pollers = with(pollers, poller);
    }

    public synchronized void addServer(Server server) {
        servers = with(servers, server);
        lastServing = Thread.currentThread();
    }

    public synchronized void removePoller(Poller poller) {
        pollers = Arrays.stream(pollers).filter(other -> !other.equals(poller)).toArray(Poller[]::new);
    }

    public synchronized void removeServer(Server server) {
        servers = Arrays.stream(servers).filter(other -> !other.equals(server)).toArray(Server[]::new);
    }

    /** Notes that messages have moved, so that a wait for more of them stays alert. */
    public void onMoved() {
        moved = true;
        moves++;
    }

    /** Returns a number that changes when messages move. */
    public long moves() {
        return moves;
    }

    /** Makes every further wait throw, which ends the work that finalize finds in the background. */
    public void stop() {
        stopped = true;
    }

    @Override
    public int idle(int round, Wait wait) {
        if (stopped) {
            job.check();
            throw new IllegalStateException("this PE was used after finalize");
        }
        probes.waitForPes();
        Poller[] all = pollers;
        if (all.length > 0) {
            if (!moved && (round >= SPINNING_ROUNDS || ++spins % SPINS_PER_POLL == 0)) {
                advance(all, visits(round));
            }
            if (moved) {
                moved = false;
                return restart(round, wait);
            }
        }
        return waiter.idle(round, wait);
    }

    /** As {@link #idle}, for the waits in which handlers run. It throws what a handler throws. */
    public int serveOrIdle(int round, Wait wait, boolean pushing) {
        if (servers.length == 0) {
            return idle(round, wait);
        }
        advance(pollers, visits(round));
        return serve(pushing, visits(round)) ? restart(round, wait) : idle(round, wait);
    }

    /** Runs the handlers for what has arrived, unless one is running, and tells whether there was any work. */
    public boolean serve(boolean pushing) {
        return serve(pushing, Integer.MAX_VALUE);
    }

    private boolean serve(boolean pushing, int visits) {
        Server[] all = servers;
        if (all.length > 0 && lastServing != Thread.currentThread() && !handling.isLocked()) {
            lastServing = Thread.currentThread();
        }
        boolean worked = false;
        for (int i = 0, count = visited(all, visits); i < count; i++) {
            Server server = all[count == all.length ? i : Math.floorMod(nextServer++, all.length)];
            worked |= server.hasWork(pushing) && tryServe(server, pushing);
        }
        return worked;
    }

    private boolean tryServe(Server server, boolean pushing) {
        if (isInHandler() || !handling.tryLock()) {
            return false;
        }
        try {
            probes.endWaitForPes();
            serving = server;
            return server.advance(pushing);
        } finally {
            serving = null;
            handling.unlock();
        }
    }

    /** Notes that the calling thread has added to a backlog. A handler cannot wait for that to shrink, so its server is told. */
    public void onBacklog(LongSupplier bytes) {
        if (isInHandler() && serving != null) {
            serving.onBacklog(bytes);
        }
    }

    /** Returns the turn of the waits that run handlers, or that of the others. */
    PollingTurn turn(boolean serving) {
        return serving ? servingTurn : plainTurn;
    }

    public boolean hasServers() {
        return servers.length > 0;
    }

    /** Tells whether another thread is running a handler. */
    public boolean isHandlingElsewhere() {
        return handling.isLocked() && !isInHandler();
    }

    /** Tells whether the calling thread is running a handler. */
    public boolean isInHandler() {
        return handling.isHeldByCurrentThread();
    }

    @Override
    public void done(int round) {
        waiter.done(round);
        if (round != 0) {
            probes.endWaitForPes();
        }
    }

    @Override
    public @Nullable Region enter(CallKind kind, int worldPe) {
        return probes.call(kind, worldPe);
    }

    @Override
    public void poll() {
        waiter.poll();
        advance(pollers, Integer.MAX_VALUE);
    }

    @Override
    public boolean asksWhy() {
        return waiter.asksWhy();
    }

    @Override
    public void waitsFor(String what, Awaited kind) {
        waiter.waitsFor(what, kind);
    }

    @Override
    public long standstills() {
        return waiter.standstills();
    }

    /** Only the thread that ran handlers last is asked, since they may share its data without a lock. */
    @Override
    public boolean needsHandlers() {
        return waiter.needsHandlers() && (Thread.currentThread() == lastServing || !lastServing.isAlive());
    }

    @Override
    public long nanoTime() {
        return waiter.nanoTime();
    }

    /** More is likely to follow work, so the wait begins anew. */
    private int restart(int round, Wait wait) {
        job.check();
        waiter.done(round);
        return waiter.idle(0, wait);
    }

    private static int visits(int round) {
        return 1 + round / 2;
    }

    private static int visited(Object[] all, int visits) {
        return all.length <= ALWAYS_VISITED ? all.length : Math.min(all.length, visits);
    }

    private void advance(Poller[] all, int visits) {
        for (int i = 0, count = visited(all, visits); i < count; i++) {
            all[count == all.length ? i : Math.floorMod(nextPoller++, all.length)].advance();
        }
    }

    private static <T> T[] with(T[] all, T added) {
        T[] longer = Arrays.copyOf(all, all.length + 1);
        longer[all.length] = added;
        return longer;
    }
}
