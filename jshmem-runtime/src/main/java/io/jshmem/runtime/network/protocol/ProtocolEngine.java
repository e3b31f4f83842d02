package io.jshmem.runtime.network.protocol;

import static java.util.Objects.requireNonNull;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.core.Accumulator;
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
 * A PE's links, the lock that guards them, and the polling round that sends and receives on them.
 *
 * <p>An {@link Error} can leave a message half written, so one thrown while the lock is held disables the engine
 * permanently. A thread whose stack has overflowed can call nothing, so holders set {@link #failure} and clear {@link
 * #locked} by plain assignment, and the progress thread aborts the job.
 */
public final class ProtocolEngine implements StreamTransport.Listener, AutoCloseable {
    /** What the engine needs from the threads around it. */
    public interface Environment {
        /** Wakes the progress thread, which may be asleep, because there is work for it. */
        void wakeProgressThread();

        /** Wakes the parked application threads, because a round has sent or received something. */
        void wakeWaiters();

        void warn(String warning);

        default long nanoTime() {
            return System.nanoTime();
        }
    }

    /** What the progress thread should do after a round. */
    public enum Next {
        /** Run another round. */
        CONTINUE,
        /** The program is still adding small operations: pause, so that they are coalesced. */
        COALESCE,
        /** Sleep until something arrives, but briefly, since timers are running. */
        SHORT_SLEEP,
        SLEEP
    }

    /** How often liveness is checked, and how often a thread that only sends also receives. */
    private static final long TICK_NS = 50_000;

    /** A longer gap between ticks means that this PE was paused, which must not count as the peer's silence. */
    private static final long MAX_TICK_NS = 200_000_000;

    private static final VarHandle LOCKED = lockHandle();

    private final int myPe;
    private final List<EndpointAddress> addresses;
    private final StreamTransport transport;
    private final JobState job;
    private final int pesPerCore;
    private final Environment environment;
    private final BufferPool buffers;
    private final Accumulator accumulator;
    private final WarningReporter warnings;
    private final LivenessMonitor liveness;
    private final BounceBuffers bounceBuffers = new BounceBuffers();
    private final @Nullable PeerLink[] byPe;
    private final ArrayList<PeerLink> sending = new ArrayList<>();
    private int links;
    private long lastTickNs;
    private boolean closed;
    private boolean arrived;
    private long sequenceAtLastServe;

    /** Set while the progress thread sleeps until something arrives. Whoever leaves it work must wake it. */
    private boolean progressThreadAsleep;

    private volatile boolean housekeepingPending;

    /** A hint that a thread needs the lock to send, so that a thread which only polls skips its round. */
    private volatile boolean lockWanted;

    /** When an application thread last ran a round, and when any round last found work. Read without the lock, as hints. */
    private long lastPollNs;

    private long lastWorkNs;

    volatile boolean locked;
    volatile @Nullable Throwable failure;

    /** Counts operations, so that a quiet can tell which came before it. */
    long sequence;

    /** Creates the engine. The caller starts the transport, with the engine as its listener. */
    public ProtocolEngine(
            int myPe,
            List<EndpointAddress> addresses,
            MemorySegment heap,
            StreamTransport transport,
            JobState job,
            Duration timeout,
            int pesPerCore,
            Environment environment) {
        this.myPe = myPe;
        this.addresses = addresses;
        this.transport = transport;
        this.job = job;
        this.pesPerCore = pesPerCore;
        this.environment = environment;
        this.buffers = new BufferPool(heap, addresses.get(myPe).mtu(), transport.batchBytes());
        this.accumulator = new Accumulator(job);
        this.warnings = new WarningReporter(myPe, addresses, environment::warn);
        this.liveness = new LivenessMonitor(this, addresses, timeout);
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
        return new NetworkContext(this, waiter, bounceBuffers);
    }

    /** Runs a round for an application thread, unless another thread holds the lock. Tells whether there was any work. */
    public boolean progress(long nowNs) {
        if (lockWanted) {
            lockWanted = false;
            return false;
        }
        if (housekeepingPending || !tryLock()) {
            return false;
        }
        try {
            lastPollNs = nowNs;
            boolean worked = round(nowNs, true);
            if (worked && progressThreadAsleep) {
                wakeProgressThread();
            }
            return worked;
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    /** Runs a round for the progress thread, after any pending housekeeping of the transport. */
    public Next serve(long nowNs) {
        if (lockWanted) {
            lockWanted = false;
            return Next.COALESCE;
        }
        if (!tryLock()) {
            return Next.COALESCE;
        }
        try {
            if (housekeepingPending) {
                housekeepingPending = false;
                transport.doHousekeeping();
            }
            boolean coalescing = sequence != sequenceAtLastServe;
            sequenceAtLastServe = sequence;
            progressThreadAsleep = false;
            if (round(nowNs, false)) {
                return Next.CONTINUE;
            }
            if (coalescing) {
                return Next.COALESCE;
            }
            progressThreadAsleep = true;
            boolean timersRunning = transport.prepareForSleep() || !liveness.isEmpty() || !sending.isEmpty();
            return timersRunning ? Next.SHORT_SLEEP : Next.SLEEP;
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    /** Returns the error that has disabled the engine, or null. */
    public @Nullable Throwable failure() {
        return failure;
    }

    public boolean needsHousekeeping() {
        return housekeepingPending;
    }

    public long lastPollNs() {
        return lastPollNs;
    }

    public long lastWorkNs() {
        return lastWorkNs;
    }

    /** Returns the route to a PE, or null until it is known. The first call starts connecting. */
    public @Nullable Route route(int pe) {
        return withLock(() -> link(pe).stream.route());
    }

    /** Tells whether all that was sent is confirmed, every link's route is known, and PE 0 has every warning. */
    public boolean isSettled() {
        return Boolean.TRUE.equals(withLock(() -> liveness.isEmpty() && !warnings.hasUnsent()));
    }

    /** Tells whether an operation of this PE may still be on its way. */
    public boolean isSending() {
        return Boolean.TRUE.equals(withLock(liveness::hasUnconfirmed));
    }

    public TrafficCounters traffic() {
        return requireNonNull(withLock(transport::traffic));
    }

    /** Returns the direct memory that the links have taken so far. */
    long bufferBytes() {
        return buffers.bytes();
    }

    public void fail(String problem) {
        job.fail("PE " + myPe + " on " + addresses.get(myPe) + " " + problem);
    }

    /** Waits until the lock is free, and then refuses it to all threads. */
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
            scheduleFlush(link);
        }
    }

    /** The lost bytes may have been answers, which nothing here waits for. Monitoring the link makes the job fail with the cause. */
    @Override
    public void onLoss(int pe) {
        expectAnswer(link(pe));
    }

    @Override
    public void onWarning(NetworkWarning warning, int pe) {
        warnings.add(warning, myPe, pe);
    }

    @Override
    public void requestHousekeeping() {
        housekeepingPending = true;
        environment.wakeProgressThread();
    }

    /** Takes the lock, which nobody holds while waiting. Throws if the job has ended. */
    void lock() {
        for (int tries = 0; !tryLock(); tries++) {
            job.check();
            lockWanted = true;
            ThreadPauses.awaitHolder(tries);
        }
    }

    /** Returns the link to a PE, which starts to connect on first use. */
    PeerLink link(int pe) {
        PeerLink link = byPe[pe];
        return link != null ? link : newLink(pe);
    }

    /** Records an operation that was added to a send queue. Unless it is sent {@code now}, a later flush coalesces it. */
    void onSent(PeerLink link, boolean now) {
        link.sentSequence = ++sequence;
        liveness.add(link);
        scheduleFlush(link);
        if (now) {
            flush(link);
            // A thread that only ever sends must still serve its peers, since the progress thread leaves them to it.
            long nowNs = environment.nanoTime();
            lastPollNs = nowNs;
            if (nowNs - lastTickNs >= 2 * TICK_NS) {
                round(nowNs, false);
            }
        }
        if (progressThreadAsleep) {
            wakeProgressThread();
        }
    }

    /** Asks a peer to confirm all that was sent so far, if there is room to ask. */
    void ping(PeerLink link, int op) {
        if (link.tryClaimForPing()) {
            link.sendQueue.commit(link.sendQueue.header(MessageHeader.Code.PING, op, 0, 0, 0, 0));
            link.requests.add(sequence);
            scheduleFlush(link);
        }
    }

    /** Marks a link as unconfirmed although no operation was sent, so that the peer is probed. */
    void expectAnswer(PeerLink link) {
        link.sentSequence = ++sequence;
        liveness.add(link);
    }

    /** Adds a link to the list that each round flushes. */
    void scheduleFlush(PeerLink link) {
        if (!link.sending) {
            link.sending = true;
            sending.add(link);
        }
    }

    private PeerLink newLink(int pe) {
        PeerLink link = new PeerLink(
                pe, links++, transport.stream(pe), buffers, accumulator, warnings, new ProbeTimer(pesPerCore));
        byPe[pe] = link;
        // So that a peer that never answers is noticed.
        expectAnswer(link);
        return link;
    }

    private boolean tryLock() {
        if (locked || !LOCKED.compareAndSet(this, false, true)) {
            return false;
        }
        if (closed || failure != null) {
            locked = false;
            return false;
        }
        return true;
    }

    private <T> @Nullable T withLock(Supplier<@Nullable T> work) {
        lock();
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        } finally {
            locked = false;
        }
    }

    private void wakeProgressThread() {
        progressThreadAsleep = false;
        environment.wakeProgressThread();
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
        boolean transportWorked = transport.poll(nowNs, spinning);
        if (moved || arrived) {
            lastWorkNs = nowNs;
            environment.wakeWaiters();
        }
        return moved || arrived || transportWorked;
    }

    private void tick(long nowNs) {
        liveness.check(lastTickNs == 0 ? 0 : Math.min(nowNs - lastTickNs, MAX_TICK_NS));
        lastTickNs = nowNs;
        if (warnings.hasUnsent() && warnings.moveTo(link(0).sendQueue)) {
            expectAnswer(link(0));
            scheduleFlush(link(0));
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
