package io.jshmem.runtime.network.protocol;

import static java.util.Objects.requireNonNull;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.NetworkWarning;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.TrafficCounters;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.agrona.collections.ArrayListUtil;
import org.jspecify.annotations.Nullable;

/**
 * A PE's links, the lock that guards them, and the round of work that moves them on.
 *
 * <p>An {@link Error} can leave a message half written, so one that passes while the lock is held closes the engine for
 * good. A thread whose stack has overflowed can call nothing, so holders set {@link #broken} and clear {@link #locked} by
 * plain assignment, and the background thread ends the job.
 */
public final class ProtocolEngine implements StreamTransport.Listener, AutoCloseable {
    /** What the engine needs from the threads around it. */
    public interface Crew {
        /** There is work for the background thread, which may be asleep. */
        void wakeBackground();

        /** A round has moved something, which a parked thread may be waiting for. */
        void wakeWaiters();

        void tellUser(String notice);

        default long nanoTime() {
            return System.nanoTime();
        }
    }

    /** What a round of the background thread leaves it to do. */
    public enum Next {
        /** Run another round. */
        GO_ON,
        /** The program is still adding small operations: let them gather. */
        GATHER,
        /** Sleep until something arrives, but briefly, since timers are running. */
        NAP,
        SLEEP
    }

    /** How often peers are watched, and a thread that only sends also receives. */
    private static final long TICK_NS = 50_000;

    /** A longer gap between ticks means that this PE was stopped, which is not the peer's silence. */
    private static final long MAX_TICK_NS = 200_000_000;

    private static final VarHandle LOCKED = lockHandle();

    private final int myPe;
    private final List<EndpointAddress> addresses;
    private final StreamTransport carrier;
    private final JobState job;
    private final int pesPerCore;
    private final Crew crew;
    private final BufferPool buffers;
    private final WarningReporter notices;
    private final LivenessMonitor watch;
    private final BounceBuffers stages = new BounceBuffers();
    private final @Nullable PeerLink[] byPe;
    private final ArrayList<PeerLink> sending = new ArrayList<>();
    private int links;
    private long lastTickNs;
    private boolean closed;
    private boolean arrived;
    private long stampAtLastServe;

    /** Set while the background thread sleeps until something arrives. Whoever leaves it work must wake it. */
    private boolean backgroundAsleep;

    private volatile boolean choresWaiting;

    /** A hint that a thread needs the lock to send, so that one which only polls stands back. */
    private volatile boolean wanted;

    /** When a program's thread last ran a round, and when any round last found work. Read without the lock, as hints. */
    private long attendedNs;

    private long lastWorkNs;

    volatile boolean locked;
    volatile @Nullable Throwable broken;

    /** Counts operations, so that a quiet can tell which came before it. */
    long stamp;

    /** Creates the engine. The caller starts the carrier, with the engine as its listener. */
    public ProtocolEngine(
            int myPe,
            List<EndpointAddress> addresses,
            MemorySegment heap,
            StreamTransport carrier,
            JobState job,
            Duration timeout,
            int pesPerCore,
            Crew crew) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.carrier = carrier;
        this.job = job;
        this.pesPerCore = pesPerCore;
        this.crew = crew;
        this.buffers = new BufferPool(heap, addresses.get(myPe).mtu());
        this.notices = new WarningReporter(myPe, addresses, crew::tellUser);
        this.watch = new LivenessMonitor(this, addresses, timeout);
        this.byPe = new PeerLink[addresses.size()];
    }

    private static VarHandle lockHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(ProtocolEngine.class, "locked", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ProtocolEngine has no field named locked", e);
        }
    }

    /** Returns a new stream of operations, whose calls wait with {@code waiter}. */
    public ContextCore createContext(Waiter waiter) {
        return new NetworkContext(this, waiter, stages);
    }

    /** Runs a round for a program's thread, unless another thread is at it. Tells whether there was any work. */
    public boolean progress(long nowNs) {
        if (wanted) {
            wanted = false;
            return false;
        }
        if (choresWaiting || !tryLock()) {
            return false;
        }
        try {
            attendedNs = nowNs;
            boolean worked = round(nowNs, true);
            if (worked && backgroundAsleep) {
                wakeBackground();
            }
            return worked;
        } catch (RuntimeException | Error e) {
            broken = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    /** Runs a round for the background thread, after the carrier's chores if they are waiting. */
    public Next serve(long nowNs) {
        if (wanted) {
            wanted = false;
            return Next.GATHER;
        }
        if (!tryLock()) {
            return Next.GATHER;
        }
        try {
            if (choresWaiting) {
                choresWaiting = false;
                carrier.doChores();
            }
            boolean gathering = stamp != stampAtLastServe;
            stampAtLastServe = stamp;
            backgroundAsleep = false;
            if (round(nowNs, false)) {
                return Next.GO_ON;
            }
            if (gathering) {
                return Next.GATHER;
            }
            backgroundAsleep = true;
            return carrier.prepareForSleep() || !watch.isEmpty() || !sending.isEmpty() ? Next.NAP : Next.SLEEP;
        } catch (RuntimeException | Error e) {
            broken = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    /** Returns what has left the engine unusable, or null. */
    public @Nullable Throwable breakage() {
        return broken;
    }

    public boolean hasChores() {
        return choresWaiting;
    }

    public long attendedNs() {
        return attendedNs;
    }

    public long lastWorkNs() {
        return lastWorkNs;
    }

    /** Returns what carries the traffic to a PE, or null until that is known. The first call starts to find out. */
    public @Nullable Route route(int pe) {
        return guarded(() -> link(pe).stream.route());
    }

    /** Tells whether all that was sent is confirmed, every link's route is known, and PE 0 has every notice. */
    public boolean isSettled() {
        return Boolean.TRUE.equals(guarded(() -> watch.isEmpty() && !notices.hasUnsent()));
    }

    /** Tells whether an operation of this PE may still be on its way. */
    public boolean isSending() {
        return Boolean.TRUE.equals(guarded(watch::hasUnconfirmed));
    }

    public TrafficCounters traffic() {
        return requireNonNull(guarded(carrier::traffic));
    }

    /** Returns the direct memory that the links have taken so far. */
    long bufferBytes() {
        return buffers.bytes();
    }

    public void fail(String problem) {
        job.fail("PE " + myPe + " on " + addresses.get(myPe) + " " + problem);
    }

    /** Waits for the lock's holder, and lets nobody in again. */
    @Override
    public void close() {
        for (int tries = 0; !LOCKED.compareAndSet(this, false, true); tries++) {
            ThreadPauses.awaitHolder(tries);
        }
        closed = true;
        locked = false;
    }

    @Override
    public void onReadable(int pe) {
        PeerLink link = link(pe);
        try {
            arrived |= job.isRunning() && link.receive();
        } catch (MalformedMessageException e) {
            // Going on would lose an operation.
            fail("rejected a message from PE " + pe + ": " + e.getMessage());
        } catch (IllegalStateException e) {
            fail("cannot store data from PE " + pe + "; was a get's buffer closed before its quiet? " + e);
        }
        if (link.owesReplies()) {
            flush(link);
            enlist(link);
        }
    }

    @Override
    public void onNotice(NetworkWarning notice, int pe) {
        notices.add(notice, myPe, pe);
    }

    @Override
    public void onChores() {
        choresWaiting = true;
        crew.wakeBackground();
    }

    /** Takes the lock, which nobody holds while waiting. Throws if the job has ended. */
    void lock() {
        for (int tries = 0; !tryLock(); tries++) {
            job.check();
            wanted = true;
            ThreadPauses.awaitHolder(tries);
        }
    }

    /** Returns the link to a PE, which starts to connect on first use. */
    PeerLink link(int pe) {
        PeerLink link = byPe[pe];
        return link != null ? link : newLink(pe);
    }

    /** Notes an operation in a link's outbox. Unless it leaves now, it waits for company or the next round. */
    void onSent(PeerLink link, boolean now) {
        link.sentStamp = ++stamp;
        watch.add(link);
        enlist(link);
        if (now) {
            flush(link);
            // A thread that only ever sends must still serve its peers, since the background thread leaves them to it.
            long nowNs = crew.nanoTime();
            attendedNs = nowNs;
            if (nowNs - lastTickNs >= 2 * TICK_NS) {
                round(nowNs, false);
            }
        }
        if (backgroundAsleep) {
            wakeBackground();
        }
    }

    /** Asks a peer to confirm all that was sent so far, if there is room to ask. */
    void ping(PeerLink link, int op) {
        if (link.tryClaimForPing()) {
            link.outbox.commit(link.outbox.header(MessageHeader.Code.PING, op, 0, 0, 0, 0));
            link.requests.add(stamp);
            enlist(link);
        }
    }

    /** Makes a peer owe an answer, though it was sent no operation. */
    void expectAnswer(PeerLink link) {
        link.sentStamp = ++stamp;
        watch.add(link);
    }

    /** Puts a link among those that each round flushes. */
    void enlist(PeerLink link) {
        if (!link.sending) {
            link.sending = true;
            sending.add(link);
        }
    }

    private PeerLink newLink(int pe) {
        PeerLink link = new PeerLink(pe, links++, carrier.stream(pe), buffers, notices, new ProbeTimer(pesPerCore));
        byPe[pe] = link;
        // So that a peer that never answers is noticed.
        expectAnswer(link);
        return link;
    }

    private boolean tryLock() {
        if (locked || !LOCKED.compareAndSet(this, false, true)) {
            return false;
        }
        if (closed || broken != null) {
            locked = false;
            return false;
        }
        return true;
    }

    private <T> @Nullable T guarded(Supplier<@Nullable T> work) {
        lock();
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            broken = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    private void wakeBackground() {
        backgroundAsleep = false;
        crew.wakeBackground();
    }

    /** Sends what is written, handles what has arrived and answers it. Tells whether there was any work. */
    private boolean round(long nowNs, boolean spinning) {
        if (nowNs - lastTickNs >= TICK_NS || lastTickNs == 0) {
            tick(nowNs);
        }
        boolean moved = false;
        for (int i = sending.size() - 1; i >= 0; i--) {
            PeerLink link = sending.get(i);
            moved |= flush(link);
            if (!link.hasSomethingToSend()) {
                link.sending = false;
                ArrayListUtil.fastUnorderedRemove(sending, i);
            }
        }
        arrived = false;
        boolean carrierWorked = carrier.poll(nowNs, spinning);
        if (moved || arrived) {
            lastWorkNs = nowNs;
            crew.wakeWaiters();
        }
        return moved || arrived || carrierWorked;
    }

    private void tick(long nowNs) {
        watch.pass(lastTickNs == 0 ? 0 : Math.min(nowNs - lastTickNs, MAX_TICK_NS));
        lastTickNs = nowNs;
        if (notices.hasUnsent() && notices.moveTo(link(0).outbox)) {
            expectAnswer(link(0));
            enlist(link(0));
        }
    }

    private boolean flush(PeerLink link) {
        try {
            return job.isRunning() && link.flush();
        } catch (IllegalStateException e) {
            fail("cannot read data for PE " + link.pe + "; was a put's buffer closed before its quiet? " + e);
            return false;
        }
    }
}
