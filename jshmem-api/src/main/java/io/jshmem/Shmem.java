package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.ReadObserver;
import io.jshmem.spi.Release;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One PE's handle on its job.
 *
 * <pre>{@code
 * Shmem.run(shmem -> {
 *     SymmetricLongArray inbox = shmem.heap().allocateLongs(1);
 *     inbox.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
 *     shmem.barrierAll();
 *     IO.println("PE " + shmem.myPe() + " got " + inbox.getLocal(0));
 * });
 * }</pre>
 *
 * <p>Under {@code jshmemrun} each PE is a JVM. A program started with plain {@code java} is a job of one PE.
 */
public final class Shmem implements AutoCloseable {
    /**
     * A version of the OpenSHMEM specification.
     *
     * @param major the number before the point
     * @param minor the number after it
     */
    public record Version(int major, int minor) {}

    /**
     * The transports that carry the traffic to one PE. Each is {@code shm}, {@code udp}, {@code tcp} or {@code fabric}.
     *
     * @param small the transport of operations that fit in one packet
     * @param bulk the transport of larger transfers, and of long runs of small operations
     */
    public record Route(String small, String bulk) {}

    private static final Version VERSION = new Version(1, 6);
    private static final String NAME = "jshmem " + Release.VERSION;

    final PeCore core;
    final Waiter waiter;
    final MemorySegment segment;
    final @Nullable ReadObserver watch;
    private final int myPe;
    private final int nPes;
    private final TeamCore worldCore;
    private final ContextCore defaultCore;
    private final Team world;
    private final Team shared;
    private final Context defaultContext;
    private final SymmetricHeap heap;
    private final AtomicInteger inits = new AtomicInteger(1);

    /** Handlers still run while finalize waits for the other PEs, and may still call the library. */
    private volatile boolean finalizing;

    private final Throwable initSite = new Throwable("init");

    /** Whether a close has suppressed the job's abort, so that the program's own exception could propagate. */
    volatile boolean unwound;

    Shmem(PeCore core) {
        this.core = core;
        PeCore.Parts parts = core.parts();
        this.waiter = parts.waiter();
        this.watch = parts.readWatch();
        this.worldCore = parts.world();
        this.defaultCore = parts.defaultContext();
        this.myPe = worldCore.myPe();
        this.nPes = worldCore.nPes();
        this.segment = requireNonNull(core.segment(myPe));
        this.world = new Team(this, worldCore, Team.Origin.PREDEFINED, TeamConfig.DEFAULT);
        this.shared = new Team(this, parts.shared(), Team.Origin.PREDEFINED, TeamConfig.DEFAULT);
        this.defaultContext = new Context(world, defaultCore);
        this.heap = new SymmetricHeap(this, parts.heap());
    }

    /**
     * Initializes, runs the program and finalizes. If the program throws, the job is aborted, so that no other PE waits
     * for this one, and the exception propagates to the caller; a checked one is wrapped in a {@link ShmemException}.
     */
    public static void run(ShmemProgram program) {
        run(ShmemConfig.defaults(), program);
    }

    /** As {@link #run(ShmemProgram)}, with settings. */
    public static void run(ShmemConfig config, ShmemProgram program) {
        requireNonNull(program);
        Shmem shmem = init(config);
        try {
            program.run(shmem);
        } catch (RuntimeException | Error thrown) {
            shmem.abandon(thrown);
            if (thrown instanceof GlobalExitException exit && exit.status() == 0) {
                return;
            }
            throw thrown;
        } catch (Exception checked) {
            shmem.abandon(checked);
            throw new ShmemException("PE " + shmem.myPe + " failed: " + checked, checked);
        }
        shmem.release();
    }

    /**
     * Runs a job of up to 128 PEs as threads of this JVM, and returns when all have finalized. Such jobs are
     * independent of each other and of {@link #init}. The first failure, or an interrupt of the caller, aborts the job and
     * interrupts its threads.
     *
     * @throws PeFailedException if a PE throws
     * @throws GlobalExitException if a PE calls {@link #globalExit} with a status other than 0
     */
    public static void runThreads(int nPes, ShmemProgram program) {
        runThreads(nPes, ShmemConfig.defaults(), program);
    }

    /** As {@link #runThreads(int, ShmemProgram)}, with settings. */
    public static void runThreads(int nPes, ShmemConfig config, ShmemProgram program) {
        new ThreadRunner(nPes, config, requireNonNull(program)).run();
    }

    /**
     * As {@link #runThreads(int, ShmemProgram)}, and returns each PE's result, in the order of their numbers. The
     * result is null for a PE that was ended by a global exit with status 0.
     */
    public static <T extends @Nullable Object> List<T> callThreads(int nPes, ShmemFunction<T> program) {
        return callThreads(nPes, ShmemConfig.defaults(), program);
    }

    /** As {@link #callThreads(int, ShmemFunction)}, with settings. */
    public static <T extends @Nullable Object> List<T> callThreads(
            int nPes, ShmemConfig config, ShmemFunction<T> program) {
        requireNonNull(program);
        Map<Integer, T> results = Collections.synchronizedMap(new HashMap<>());
        runThreads(nPes, config, shmem -> results.put(shmem.myPe, program.call(shmem)));
        return IntStream.range(0, nPes).mapToObj(results::get).toList();
    }

    /**
     * As {@link #runThreads(int, ShmemProgram)}, for a test: it rethrows the exception of the first PE that fails,
     * unwrapped, and adds that PE's number as a suppressed exception. A test framework therefore sees its own failed
     * assertion or assumption. When it is interrupted, as by a time-out, it also prints where each PE was.
     *
     * @throws Exception what a PE throws
     */
    public static void testThreads(int nPes, ShmemProgram program) throws Exception {
        testThreads(nPes, ShmemConfig.defaults(), program);
    }

    /**
     * As {@link #testThreads(int, ShmemProgram)}, with settings.
     *
     * @throws Exception what a PE throws
     */
    public static void testThreads(int nPes, ShmemConfig config, ShmemProgram program) throws Exception {
        new ThreadRunner(nPes, config, requireNonNull(program)).test();
    }

    /**
     * Joins the job, with all other PEs. Calls are counted: while this PE is initialized they return the same object, and
     * each needs its own {@link #close}. Prefer {@link #run(ShmemProgram)}, which also handles failure.
     */
    public static Shmem init() {
        return init(ShmemConfig.defaults());
    }

    /** As {@link #init()}, with settings. They are ignored if this PE is initialized already. */
    public static Shmem init(ShmemConfig config) {
        return Lifecycle.init(config);
    }

    /** As {@link #init()} ({@code shmem_init_thread}). Whatever level is asked for, {@link ThreadLevel#MULTIPLE} is given. */
    public static Shmem initThread(ThreadLevel requested) {
        requireNonNull(requested);
        return init();
    }

    /** Initializes if necessary, and finalizes when the JVM exits ({@code start_pes}). */
    public static Shmem startPes() {
        return Lifecycle.startPes();
    }

    /** Tells whether the calling thread's PE is between its first init and its last close. */
    public static boolean isInitialized() {
        return Lifecycle.current() != null;
    }

    /** Returns the version of OpenSHMEM that this library implements. */
    public static Version version() {
        return VERSION;
    }

    /** Returns this library's name and version. */
    public static String name() {
        return NAME;
    }

    /** Returns this PE's number, from 0. It may also be called after close. */
    public int myPe() {
        return myPe;
    }

    /** Returns the number of PEs in the job. It may also be called after close. */
    public int nPes() {
        return nPes;
    }

    /** Returns the thread level in force, which is always {@link ThreadLevel#MULTIPLE}. */
    public ThreadLevel threadLevel() {
        return ThreadLevel.MULTIPLE;
    }

    /** Tells whether {@code pe} is a PE of this job ({@code shmem_pe_accessible}). */
    public boolean isAccessible(int pe) {
        return isOpen() && pe >= 0 && pe < nPes;
    }

    /**
     * Returns how the job's PEs reach each other. It is {@code shm} if all share memory, and {@code mixed} if some do. If none
     * do, it names the network: {@code tcp}, {@code udp}, or {@code net} for both. It is {@code fabric} whenever
     * libfabric carries the traffic between hosts. {@link #route} gives the path to one PE.
     */
    public String transport() {
        return core.parts().transport();
    }

    /**
     * Returns the transports that carry this PE's traffic to {@code pe}. If they depend on which protocols the network
     * permits, this connects to {@code pe} and waits for the outcome, which behind a firewall takes up to 3 seconds.
     *
     * @throws IllegalArgumentException if {@code pe} is not a PE of this job
     */
    public Route route(int pe) {
        checkOpen();
        return core.route(world.worldPe(pe));
    }

    /** Returns the name of the host that {@code pe} runs on. */
    public String hostName(int pe) {
        return core.hostName(world.worldPe(pe));
    }

    /** Returns the symmetric heap. */
    public SymmetricHeap heap() {
        checkOpen();
        return heap;
    }

    /** Returns the team of all PEs. */
    public Team world() {
        checkOpen();
        return world;
    }

    /** Returns the team of the PEs that share memory with this one. */
    public Team shared() {
        checkOpen();
        return shared;
    }

    /**
     * Returns the team of PEs {@code start + i * 2^logStride}, for {@code i} below {@code size}, without a collective
     * call. Only members call this. Their first collective on the set synchronizes through the first element of
     * {@code pSync}, which holds 0 before and after.
     */
    public Team activeSet(int start, int logStride, int size, SymmetricLongArray pSync) {
        checkOpen();
        if (logStride < 0 || logStride > 30) {
            throw new IllegalArgumentException("logStride is " + logStride + ", but must be from 0 to 30");
        }
        int[] members = TeamMembership.strided(nPes, start, 1L << logStride, size);
        if (!TeamMembership.contains(members, myPe)) {
            throw new IllegalArgumentException("PE " + myPe + " is not in the active set with start " + start
                    + ", logStride " + logStride + " and size " + size + "; only members may ask for it");
        }
        if (pSync.length == 0) {
            throw new IllegalArgumentException("pSync is empty, but needs at least one element");
        }
        return new Team(
                this, core.activeSet(members, pSync.offsetIn(this)), Team.Origin.ACTIVE_SET, TeamConfig.DEFAULT);
    }

    /** Returns the context that arrays use unless {@linkplain SymmetricArray#on given another}. */
    public Context defaultContext() {
        checkOpen();
        return defaultContext;
    }

    /** Creates a context on the world team. Not collective. */
    public Context createContext(ContextOption... options) {
        return world.createContext(options);
    }

    /** Quiets the default context, then waits until every PE has done so. */
    public void barrierAll() {
        defaultCore.quiet();
        worldCore.sync();
    }

    /** Waits until every PE has called it, without completing puts or atomics. */
    public void syncAll() {
        world.sync();
    }

    /** Calls {@link Context#fence} on the default context. */
    public void fence() {
        defaultCore.fence();
    }

    /** Calls {@link Context#quiet} on the default context. */
    public void quiet() {
        defaultCore.quiet();
    }

    /** Calls {@link Context#peQuiet} on the default context. */
    public void peQuiet(int... pes) {
        defaultContext.peQuiet(pes);
    }

    /**
     * Waits until a condition of your own is true, as the library's waits do: it makes network progress, yields the
     * processor to other PEs, and throws if the job ends. The condition is evaluated repeatedly on this thread, and may
     * call the library.
     */
    public void waitUntil(BooleanSupplier condition) {
        checkOpen();
        waiter.await(condition);
    }

    /**
     * Names a stretch of the calling thread's work, for {@code --stats}, {@code --trace} and Flight Recorder. Regions may
     * be nested, and are not collective. While nothing records, this allocates nothing and costs a few nanoseconds.
     *
     * <pre>{@code
     * try (var _ = shmem.region("solve")) {
     *     solve();
     * }
     * }</pre>
     */
    public Region region(String name) {
        checkOpen();
        return core.region(requireNonNull(name));
    }

    /** Turns this PE's events in the trace and in Flight Recorder off, with 0 or less, or on ({@code shmem_pcontrol}). */
    public void pcontrol(int level) {
        checkOpen();
        core.profile(level);
    }

    /**
     * Runs a listener, on a new thread, each time this PE gets SIGUSR1 before finalize or, under {@code jshmemrun},
     * SIGUSR2. That is how batch systems ask for a checkpoint, and {@code jshmemrun} passes it to every PE. Signals within a second count as one. PEs receive
     * it at different points of their work, so let the listener set a flag, and agree on the flag with a reduction.
     */
    public void onUserSignal(Runnable listener) {
        checkOpen();
        core.onUserSignal(requireNonNull(listener));
    }

    /**
     * Ends the job on every PE, wherever they are, and never returns. A launched job flushes its output and exits with
     * {@code status}.
     *
     * @throws GlobalExitException in any other job, because the library does not own its JVM; the other PEs' waits
     *     throw it too
     */
    public void globalExit(int status) {
        checkOpen();
        core.globalExit(status);
        throw new GlobalExitException(myPe, status);
    }

    /**
     * Finalizes. The last close completes all operations, waits for every PE's last close, and frees the heap, the
     * teams and the contexts; an earlier one is a {@link #barrierAll}. A call after the last close does nothing.
     *
     * <p>If this method is called because an exception is leaving a {@code try} block, it waits for the other PEs for
     * 1.5 seconds and then aborts the job, so that the exception is reported. If the program may still catch the
     * exception, it keeps waiting for as long as another PE is computing. This applies to try-with-resources and to
     * {@code finally}.
     *
     * @throws JobAbortedException if items, remote calls or messages of the job were never handled, received or discarded
     */
    @Override
    public void close() {
        if (core.close(initSite, this::release)) {
            unwound = true;
        }
    }

    private void release() {
        int before = inits.getAndUpdate(count -> Math.max(0, count - 1));
        if (before > 1) {
            barrierAll();
        } else if (before == 1) {
            finalizeNow();
        }
    }

    private void finalizeNow() {
        finalizing = true;
        try {
            core.finish(heap::abandonLocks);
        } finally {
            finalizing = false;
            heap.close();
        }
    }

    /** Finalizes, however many inits are open. */
    void finish() {
        inits.updateAndGet(count -> Math.min(1, count));
        release();
    }

    /** Aborts the job because of {@code cause}. A failure during cleanup is added to it as suppressed. */
    void abandon(Throwable cause) {
        inits.set(0);
        heap.close();
        try {
            core.abandon(cause.toString());
        } catch (ShmemException cleanUp) {
            cause.addSuppressed(cleanUp);
        }
    }

    boolean retain() {
        return inits.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    boolean isOpen() {
        return inits.get() > 0;
    }

    void checkOpen() {
        if (!isOpen() && !finalizing) {
            throw new IllegalStateException("PE " + myPe + " was used after finalize");
        }
    }
}
