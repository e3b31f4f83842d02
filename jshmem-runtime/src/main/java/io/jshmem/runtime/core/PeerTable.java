package io.jshmem.runtime.core;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.heap.HeapRegion;
import io.jshmem.runtime.profile.CallTally;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How this PE reaches every other one, and the contexts that are open on it. PE numbers are the world's. */
public final class PeerTable {
    private static final Route SHARED_MEMORY = new Route("shm", "shm");
    private static final int OPTIONAL_BYTES = 2 << 20;

    /** Has a permit for each byte of the system region that this PE may still take only to be faster. */
    public final Semaphore optionalBytes = new Semaphore(OPTIONAL_BYTES);

    /** The {@linkplain #poll polls} that have begun, in the upper half, and those that are running, in the lower. */
    private final AtomicLong polls = new AtomicLong();

    public final DeliveryCounts deliveries = new DeliveryCounts();
    public final int myPe;
    private final int[] nodes;
    private final @Nullable MemorySegment[] heaps;
    public final @Nullable Transport transport;
    public final HeapRegion system;
    public final ProgressEngine waiter;
    public final Probes probes;
    public final JobState job;
    private final Set<OneSidedContext> contexts = ConcurrentHashMap.newKeySet();

    /**
     * Creates the table.
     *
     * @param nodes for each PE, the lowest PE that it shares memory with
     * @param heaps for each PE its heap, or null if it is reached through the transport
     */
    public PeerTable(
            int myPe,
            int[] nodes,
            @Nullable MemorySegment[] heaps,
            @Nullable Transport transport,
            HeapRegion system,
            Waiter waiter,
            Probes probes,
            JobState job) {
        this.probes = probes;
        this.myPe = myPe;
        this.nodes = nodes;
        this.heaps = heaps;
        this.transport = transport;
        this.system = system;
        this.waiter = new ProgressEngine(waiter, job, probes);
        this.job = job;
    }

    public int nPes() {
        return nodes.length;
    }

    /** Returns a number that is equal for PEs that share memory. */
    public int node(int pe) {
        return nodes[pe];
    }

    public @Nullable MemorySegment heap(int pe) {
        return heaps[pe];
    }

    public MemorySegment ownHeap() {
        return Objects.requireNonNull(heaps[myPe]);
    }

    public boolean hasNetwork() {
        return transport != null;
    }

    public Route route(int pe) {
        return heaps[pe] != null
                ? SHARED_MEMORY
                : Objects.requireNonNull(transport).route(pe);
    }

    /** Runs a read by which a waiting collective looks at another PE. It is no sign of progress, so it does not count as sending. */
    public boolean poll(BooleanSupplier read) {
        polls.addAndGet((1L << Integer.SIZE) + 1);
        try {
            return read.getAsBoolean();
        } finally {
            polls.decrementAndGet();
        }
    }

    /** Tells whether some write of this PE may still be in flight. */
    public boolean isSending() {
        long before = polls.get();
        return transport != null && (int) before == 0 && transport.isSending() && polls.get() == before;
    }

    /** Opens a context on which PE i is {@code members[i]}. */
    public OneSidedContext createContext(int[] members) {
        return createContext(members, false);
    }

    /** As {@link #createContext(int[])}. The statistics count only the calls of a context that is {@code forProgram}. */
    public OneSidedContext createContext(int[] members, boolean forProgram) {
        @Nullable MemorySegment[] mapped = new MemorySegment[members.length];
        boolean remote = false;
        for (int pe = 0; pe < members.length; pe++) {
            mapped[pe] = heaps[members[pe]];
            remote |= mapped[pe] == null;
        }
        ContextCore network = remote ? Objects.requireNonNull(transport).createContext() : null;
        CallTally tally = forProgram ? probes.tally() : null;
        OneSidedContext context = tally == null
                ? new OneSidedContext(this, members, mapped, network)
                : CountedContext.of(this, members, mapped, network, tally);
        contexts.add(context);
        return context;
    }

    public void quietContexts() {
        contexts.forEach(OneSidedContext::complete);
    }

    /** Completes every operation that this PE has started, as finalize must. */
    public void quietAll() {
        quietContexts();
        if (transport != null) {
            transport.settle();
        }
    }

    /** Makes every context reject further calls, without completing anything. */
    public void disableAll() {
        contexts.forEach(OneSidedContext::disable);
    }

    void forget(OneSidedContext context) {
        contexts.remove(context);
    }
}
