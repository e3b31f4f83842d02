package io.jshmem.runtime.core;

import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Spins, then yields, then parks. An arrival from the network wakes a parked waiter. A PE of the same host does not, since
 * the write that is awaited may be a bare store.
 */
public final class Backoff implements Waiter {
    /** About 30 microseconds of pause instructions. */
    private static final int MEMORY_SPINS = 1024;
    /** A few milliseconds. */
    private static final int MEMORY_YIELDS = 4096;

    private static final int MIN_YIELDS = 8;
    /** Parks grow from 50 microseconds to 4 ms, each lasting about 1/24 of the wait so far. */
    private static final long FIRST_PARK_NS = 50_000;

    private static final double PARK_SHARE = 1.0 / 24;
    private static final long LAST_PARK_NS = 4_000_000;
    private static final int PARK_STEPS =
            (int) Math.ceil(Math.log((double) LAST_PARK_NS / FIRST_PARK_NS) / Math.log1p(PARK_SHARE));

    /** For each so many PEs of a core, parks grow faster and further. Otherwise waking up alone fills that core. */
    private static final int PES_PER_STRETCH = 4;

    private static final int MAX_STRETCH = 6;
    private static final int VIRTUAL_THREADS_PER_STRETCH = 64;

    private static final long SWITCH_NS = 2_000;
    private static final long TIME_SLICE_NS = 300_000;
    private static final int MAX_CONTENTION = 8;
    private static final long MOVE_INTERVAL_NS = 1_000_000;

    private final JobState job;
    private final @Nullable Transport transport;
    private final boolean oversubscribed;
    private final int memoryYields;
    private final int networkYields;
    private final long firstParkNs;
    private final int stretch;
    private final int memorySpins;
    private final int networkSpins;
    private final AtomicInteger parkedVirtualThreads = new AtomicInteger();

    /** Above 0 while recent yields found another PE on this core. A hint, so threads may race on it. */
    private int contention;

    private long lastMoveNs = System.nanoTime();

    /**
     * Creates a waiter. Where PEs share a core it yields at once, since the awaited PE may need this very core. The more
     * they are, the sooner and longer it parks: a yield gives each of them a turn, and keeps the compilers off the core.
     */
    public Backoff(JobState job, @Nullable Transport transport, int pesPerCore) {
        this.job = job;
        this.transport = transport;
        NetworkCosts costs = NetworkCosts.of(transport);
        this.oversubscribed = pesPerCore > 1;
        this.memoryYields = Math.max(MIN_YIELDS, MEMORY_YIELDS / pesPerCore / pesPerCore);
        this.networkYields = Math.max(MIN_YIELDS, costs.yields() / pesPerCore / pesPerCore);
        this.firstParkNs = FIRST_PARK_NS * Math.ceilDiv(pesPerCore, 2);
        this.stretch = Math.min(MAX_STRETCH, Math.ceilDiv(pesPerCore, PES_PER_STRETCH));
        this.memorySpins = oversubscribed ? 0 : MEMORY_SPINS;
        this.networkSpins = oversubscribed ? 0 : costs.spins();
    }

    @Override
    public int idle(int round, Wait wait) {
        if (transport != null && wait != Wait.NEARBY) {
            return onNetwork(round, transport);
        }
        if (round < memorySpins && contention == 0) {
            Thread.onSpinWait();
            return round + 1;
        }
        return onMemory(round);
    }

    private int onMemory(int round) {
        job.check();
        if (transport != null && round == memorySpins) {
            transport.handOver();
        }
        if (Thread.currentThread().isVirtual()) {
            return onVirtualThread(round);
        }
        int parks = round - memorySpins - memoryYields;
        if (parks >= 0) {
            ThreadPauses.park(parkNs(parks, stretch));
            return parks < PARK_STEPS ? round + 1 : round;
        }
        giveWay();
        return round + 1;
    }

    /** There may be thousands of these. The more are parked, the longer each parks, so that together they wake no more often. */
    private int onVirtualThread(int round) {
        int factor = parkedVirtualThreads.get() / VIRTUAL_THREADS_PER_STRETCH;
        int parks = round - memorySpins - memoryYields;
        if (parks < 0 && factor == 0) {
            giveWay();
            return round + 1;
        }
        parks = Math.max(0, parks);
        parkedVirtualThreads.incrementAndGet();
        ThreadPauses.park(parkNs(parks, Math.max(stretch, factor)));
        parkedVirtualThreads.decrementAndGet();
        return memorySpins + memoryYields + Math.min(PARK_STEPS, parks + 1);
    }

    private int onNetwork(int round, Transport network) {
        job.check();
        int parks = round - networkSpins - networkYields;
        if (parks >= 0) {
            // From here on the progress thread drives the network.
            return network.park(parkNs(parks, stretch)) ? 1 : parks < PARK_STEPS ? round + 1 : round;
        }
        // Steady traffic must not keep a virtual thread spinning on a carrier that another needs.
        if (network.progress() && !Thread.currentThread().isVirtual()) {
            return 1;
        }
        if (round >= networkSpins || contention > 0) {
            giveWay();
        }
        return round + 1;
    }

    private long parkNs(int parks, int factor) {
        double growth = 1 + Math.min(factor, MAX_STRETCH) * PARK_SHARE;
        return Math.min(factor * LAST_PARK_NS, (long) (firstParkNs * Math.pow(growth, parks)));
    }

    /**
     * Yields, and learns from how long that takes whether another PE shares this core, as two often do for a while after
     * sleeping. Spinning then only keeps the other out. A far longer yield means a computing thread, which must not be
     * given a time slice at every wait.
     */
    private void giveWay() {
        // A virtual thread's pause tells nothing about the core.
        if (oversubscribed || Thread.currentThread().isVirtual()) {
            ThreadPauses.giveWay();
            return;
        }
        long start = System.nanoTime();
        ThreadPauses.giveWay();
        long tookNs = System.nanoTime() - start;
        contention = tookNs > TIME_SLICE_NS
                ? 0
                : tookNs > SWITCH_NS ? Math.min(MAX_CONTENTION, contention + 2) : Math.max(0, contention - 1);
        if (contention == MAX_CONTENTION && start - lastMoveNs > MOVE_INTERVAL_NS) {
            // The scheduler leaves two busy threads on one core for a long time, but puts a waking one on an idle core.
            lastMoveNs = start;
            ThreadPauses.park(1);
        }
    }

    @Override
    public void done(int round) {}

    @Override
    public void poll() {
        job.check();
        if (transport != null) {
            transport.progress();
        }
    }
}
