package io.jshmem.bench.harness;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
    }

    private static final int NETWORK_ROUNDS = 40;
    private static final int NETWORK_TURNS = 250;

    final Shmem shmem;
    final Shapes shapes;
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
        this.listener = listener;
        this.sampler = new Sampler(shmem, pace, histogram, jit, loops);
        if (pace.awaitsCompiler() && !shmem.transport().equals("shm")) {
            warmNetwork(TimeUnit.SECONDS.toNanos(pace.quick() ? 2 : 4));
        }
    }

    /** Interpreted, the network's code is so slow that the first benchmarks would pass for slow ones and stay cold. */
    private void warmNetwork(long limitNs) {
        SymmetricLongArray word = shmem.heap().allocateLongs(1);
        int partner = Run.partnerOf(shmem.myPe(), shmem.nPes());
        long start = System.nanoTime();
        long elapsedNs = 0;
        for (int round = 0; round < NETWORK_ROUNDS && elapsedNs < limitNs; round++) {
            for (int turn = 0; partner >= 0 && turn < NETWORK_TURNS; turn++) {
                word.put(0, word.get(0, partner), partner);
                shmem.quiet();
            }
            jit.giveWay();
            elapsedNs = shmem.world().reduce(ReduceOp.MAX, System.nanoTime() - start);
        }
        shmem.heap().free(word);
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
