package io.jshmem.bench.harness;

import static java.util.Objects.requireNonNull;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Runs benchmarks on one PE, in step with all the others. */
public final class Harness implements AutoCloseable {

    private static final int IDLE_ROUNDS = 20;
    private static final int NETWORK_ITERATIONS = 250;
    private static final int NETWORK_WORDS = 1 << 16;

    final Shmem shmem;
    final RowOptions rowOptions;
    final Pairing pairing;
    final BiConsumer<ResultRow, Histogram> samples;
    final List<ResultRow> rows = new ArrayList<>();

    @Nullable
    LinkMap links;

    private final Set<Skipped> skipped = new LinkedHashSet<>();
    final Histogram histogram = new Histogram(TimeUnit.HOURS.toNanos(1) * 1000, 3);
    final CoreProbe probe;
    private final Sampler sampler;
    private final JitMonitor jit = new JitMonitor();
    /** A test replaces this, to see that verification finds a loop that makes no calls. */
    Supplier<TimedLoop> loops = TimedLoop::fresh;

    /** The loop of the benchmark and type now running, which its sizes share. */
    private @Nullable TimedLoop loop;

    private @Nullable Class<?> loopCalls;

    /** Collective. {@code samples} gets each row with its picoseconds per call, in a histogram that is then reused. */
    public Harness(Shmem shmem, RowOptions rowOptions, TimeBudget budget, BiConsumer<ResultRow, Histogram> samples) {

        this.shmem = shmem;
        this.rowOptions = rowOptions;
        this.pairing = Pairing.of(rowOptions.pair(), HostNames.ofPes(shmem));
        this.samples = samples;
        this.probe = new CoreProbe(shmem, pairing, jit, budget.awaitsCompiler());
        this.sampler = new Sampler(shmem, budget, histogram, jit, probe);
        if (budget.awaitsCompiler() && !shmem.transport().equals("shm")) {
            warmNetwork(TimeUnit.SECONDS.toNanos(budget.quick() ? 2 : 6));
        }
    }

    /**
     * Warms up the network code. While it is interpreted, the sampler would mistake the first benchmarks for slow calls
     * and not wait for the compiler. Every code path is run here, since one that first runs later causes a
     * recompilation.
     */
    private void warmNetwork(long limitNs) {
        long longest = Math.min(NETWORK_WORDS, shmem.heap().available() / (4 * Long.BYTES));
        SymmetricLongArray local = shmem.heap().allocateLongs(longest);
        SymmetricLongArray remote = shmem.heap().allocateLongs(longest);
        int partner = pairing.partner(shmem.myPe());
        long start = System.nanoTime();
        long elapsedNs = 0;
        for (int round = 0, idleRounds = 0; idleRounds < IDLE_ROUNDS && elapsedNs < limitNs; round++) {
            long compilingBefore = jit.spentNs();
            // A PE that only serves requests runs other code paths than one that also sends them.
            boolean calls =
                    partner != Pairing.NONE && (round % 4 == 3 || pairing.isSender(shmem.myPe()) == (round % 4 < 2));
            for (int iteration = 0; calls && iteration < NETWORK_ITERATIONS; iteration++) {
                // 64 KiB goes straight from the heap, 8 KiB is copied, and 1 KiB fits a datagram.
                long words = Math.max(1, longest >> (iteration % 50 == 0 ? 0 : 3 + 3 * (iteration % 3)));
                remote.put(0, remote.get(0, partner) + remote.atomicFetchAdd(0, 1, partner), partner);
                remote.get(0, local, 0, words, partner);
                remote.put(0, local, 0, words, partner);
                shmem.quiet();
            }
            shmem.barrierAll();
            for (int iteration = 0; iteration < Math.max(3, NETWORK_ITERATIONS / shmem.nPes()); iteration++) {
                long words = Math.max(1, longest >> (3 + 6 * (iteration % 3)));
                shmem.world().broadcast(remote.slice(0, words), local.slice(0, words), round % shmem.nPes());
            }
            shmem.barrierAll();
            boolean compiled = jit.isBusy() || jit.spentNs() - compilingBefore > 1_000_000;
            jit.sleepWhileBusy();
            idleRounds = shmem.world().reduce(ReduceOp.MAX, compiled ? 1 : 0) == 1 ? 0 : idleRounds + 1;
            elapsedNs = shmem.world().reduce(ReduceOp.MAX, System.nanoTime() - start);
        }
        shmem.heap().free(remote);
        shmem.heap().free(local);
    }

    /**
     * Runs a benchmark at each of its types and sizes. Collective.
     *
     * @throws WrongResultException on a PE that finds wrong data
     */
    public void run(String category, Benchmark benchmark) {
        List<CType> types = benchmark.types(rowOptions);
        if (benchmark.needsPartner && shmem.nPes() < 2) {
            skip(category, benchmark, "needs 2 PEs");
        } else if (benchmark.supportsNoType(rowOptions)) {
            String names = rowOptions.types().stream().map(CType::label).collect(Collectors.joining(", "));
            skip(category, benchmark, "not defined for " + names);
        } else if (types.isEmpty()) {
            sweep(category, benchmark, null);
        } else {
            types.forEach(type -> sweep(category, benchmark, type));
        }
    }

    /** Returns the rows of every run so far. Only those of PE 0 are complete. */
    public List<ResultRow> rows() {
        return List.copyOf(rows);
    }

    public List<Skipped> skipped() {
        return List.copyOf(skipped);
    }

    /** Returns the map of the links between hosts, if that was measured. */
    public @Nullable LinkMap links() {
        return links;
    }

    @Override
    public void close() {
        jit.close();
    }

    Sampler.Measurement sample(Trial trial) {
        boolean first = loop == null;
        if (loop == null || loopCalls != trial.call.getClass()) {
            loop = loops.get();
            loopCalls = trial.call.getClass();
        }
        return sampler.measure(trial, loop, first);
    }

    /** Runs the verification pass of the trial that was sampled last. */
    void verifyCalls(Trial trial) {
        TimedLoop timed = requireNonNull(loop);
        IntConsumer calls = count -> {
            if (trial.calling) {
                timed.run(0, count);
                trial.finish.run();
                if (trial.after != null) {
                    trial.after.run();
                }
            }
        };
        for (int round = 1; round <= trial.verificationRounds; round++) {
            shmem.barrierAll();
            trial.verifyCalls.run(round, calls);
        }
    }

    private void sweep(String category, Benchmark benchmark, @Nullable CType type) {
        loop = null;
        for (long bytes : benchmark.sizes(rowOptions, type == null ? 0 : type.width())) {
            Run run = new Run(this, category, benchmark, type, bytes);
            try {
                benchmark.body.accept(run);
            } catch (SkipException skip) {
                skip(category, benchmark, String.valueOf(skip.getMessage()));
            } catch (HeapFullException full) {
                run.close();
                skip(
                        category,
                        benchmark,
                        "from " + bytes + " bytes up it does not fit the heap of "
                                + shmem.heap().capacity() + " bytes; raise --heap");
                return;
            }
            // Not in a finally block: freeing is collective, and after a failure the other PEs may never come.
            run.close();
            rows.addAll(run.rows);
        }
    }

    private void skip(String category, Benchmark benchmark, String reason) {
        skipped.add(new Skipped(category, benchmark.routine(), benchmark.method(), reason));
    }
}
