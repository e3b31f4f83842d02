package io.jshmem.bench.harness;

import static java.util.Objects.requireNonNull;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Runs benchmarks on one PE, in step with all the others. */
public final class Harness implements AutoCloseable {
    /** Hears what a harness finds. */
    public interface Listener {
        /** Gives a row's samples, as picoseconds a call. The histogram is reused afterwards. */
        default void sampled(ResultRow row, Histogram picoseconds) {}

        /** Gives a finished row. */
        default void measured(ResultRow row) {}

        /** Tells of something that could not run. */
        default void skipped(Skipped skipped) {}

        /** Gives the map of the links between hosts. */
        default void mapped(LinkMap links) {}
    }

    private static final int CALM_ROUNDS = 20;
    private static final int NETWORK_TURNS = 250;
    private static final int NETWORK_WORDS = 1 << 16;

    final Shmem shmem;
    final Shapes shapes;
    final Pairing pairing;
    final Listener listener;
    final Histogram histogram = new Histogram(TimeUnit.HOURS.toNanos(1) * 1000, 3);
    private final Sampler sampler;
    private final Jit jit = new Jit();
    private final Supplier<Loop> loops;

    /** The loop of the benchmark and type now running, which its sizes share. */
    private @Nullable Loop loop;

    private @Nullable Class<?> loopCalls;

    /** Collective. */
    public Harness(Shmem shmem, Shapes shapes, Pace pace, Listener listener) {
        this(shmem, shapes, pace, listener, new Loops()::fresh);
    }

    Harness(Shmem shmem, Shapes shapes, Pace pace, Listener listener, Supplier<Loop> loops) {
        this.loops = loops;
        this.shmem = shmem;
        this.shapes = shapes;
        this.pairing = Pairing.of(shapes.pair(), hostOfPe(shmem));
        this.listener = listener;
        this.sampler = new Sampler(shmem, pace, histogram, jit, loops);
        if (pace.awaitsCompiler() && !shmem.transport().equals("shm")) {
            warmNetwork(TimeUnit.SECONDS.toNanos(pace.quick() ? 2 : 6));
        }
    }

    /** Returns each PE's host. */
    public static List<String> hostOfPe(Shmem shmem) {
        return IntStream.range(0, shmem.nPes()).mapToObj(shmem::hostName).toList();
    }

    /**
     * Interpreted, the network's code is so slow that the first benchmarks would pass for slow ones and stay cold. Each way
     * through it is taken here, since one that is first taken later sends the compilers back to work.
     */
    private void warmNetwork(long limitNs) {
        long longest = Math.min(NETWORK_WORDS, shmem.heap().available() / (4 * Long.BYTES));
        SymmetricLongArray near = shmem.heap().allocateLongs(longest);
        SymmetricLongArray far = shmem.heap().allocateLongs(longest);
        int partner = pairing.partner(shmem.myPe());
        long start = System.nanoTime();
        long elapsedNs = 0;
        for (int round = 0, calm = 0; calm < CALM_ROUNDS && elapsedNs < limitNs; round++) {
            long compilingBefore = jit.spentNs();
            // A PE that only serves takes other ways than one that also calls.
            boolean calls =
                    partner != Pairing.NONE && (round % 4 == 3 || pairing.isSender(shmem.myPe()) == (round % 4 < 2));
            for (int turn = 0; calls && turn < NETWORK_TURNS; turn++) {
                // 64 KiB goes straight from the heap, 8 KiB is copied, and 1 KiB fits a datagram.
                long words = Math.max(1, longest >> (turn % 50 == 0 ? 0 : 3 + 3 * (turn % 3)));
                far.put(0, far.get(0, partner) + far.atomicFetchAdd(0, 1, partner), partner);
                far.get(0, near, 0, words, partner);
                far.put(0, near, 0, words, partner);
                shmem.quiet();
            }
            shmem.barrierAll();
            for (int turn = 0; turn < Math.max(3, NETWORK_TURNS / shmem.nPes()); turn++) {
                long words = Math.max(1, longest >> (3 + 6 * (turn % 3)));
                shmem.world().broadcast(far.slice(0, words), near.slice(0, words), round % shmem.nPes());
            }
            shmem.barrierAll();
            boolean compiled = jit.isBusy() || jit.spentNs() - compilingBefore > 1_000_000;
            jit.giveWay();
            calm = shmem.world().reduce(ReduceOp.MAX, compiled ? 1 : 0) == 1 ? 0 : calm + 1;
            elapsedNs = shmem.world().reduce(ReduceOp.MAX, System.nanoTime() - start);
        }
        shmem.heap().free(far);
        shmem.heap().free(near);
    }

    /**
     * Runs a benchmark at each of its types and sizes. Collective.
     *
     * @throws WrongResultException on a PE that finds wrong data
     */
    public void run(String category, Benchmark benchmark) {
        List<CType> types = benchmark.types(shapes);
        if (benchmark.isPaired() && shmem.nPes() < 2) {
            skip(category, benchmark, "needs 2 PEs");
        } else if (benchmark.refuses(shapes)) {
            skip(
                    category,
                    benchmark,
                    "not defined for "
                            + shapes.types().stream().map(CType::label).collect(Collectors.joining(", ")));
        } else if (types.isEmpty()) {
            sweep(category, benchmark, null);
        } else {
            types.forEach(type -> sweep(category, benchmark, type));
        }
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

    /** Runs the untimed pass of the trial that was sampled last. */
    void audit(Trial trial) {
        Loop timed = requireNonNull(loop);
        IntConsumer calls = count -> {
            if (trial.calling) {
                timed.run(0, count);
                trial.finish.run();
                if (trial.after != null) {
                    trial.after.run();
                }
            }
        };
        for (int round = 1; round <= trial.auditRounds; round++) {
            shmem.barrierAll();
            trial.audit.run(round, calls);
        }
    }

    private void sweep(String category, Benchmark benchmark, @Nullable CType type) {
        loop = null;
        for (long bytes : benchmark.sizes(shapes, type == null ? 0 : type.width())) {
            Run run = new Run(this, category, benchmark, type, bytes);
            try {
                benchmark.body.accept(run);
            } catch (Skip skip) {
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
            run.rows().forEach(listener::measured);
        }
    }

    private void skip(String category, Benchmark benchmark, String reason) {
        listener.skipped(new Skipped(category, benchmark.routine(), benchmark.method(), reason));
    }
}
