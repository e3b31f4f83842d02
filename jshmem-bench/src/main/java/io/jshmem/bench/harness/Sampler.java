package io.jshmem.bench.harness;

import com.sun.management.ThreadMXBean;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.result.CoreConditions;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Warms up a trial and samples it in rounds. After each round the PEs reduce their statistics. Every decision uses only
 * the reduced values, so that all PEs make the same calls.
 */
final class Sampler {
    /** A sample lasts half of this or more, which keeps the clock's own cost near one percent. */
    private static final long SAMPLE_NS = 5_000;

    private static final int DUMMY_ITERATIONS = 400;
    private static final int MAX_BATCH = 4096;
    private static final int MAX_SAMPLES = 1_000_000;
    private static final long WARM_UP_ROUND_NS = 1_000_000;

    /** HotSpot compiles a method with C2 after about this many calls and loop turns. */
    private static final long COMPILE_THRESHOLD = 16_000;

    /** It compiles a method with a loop after about this many calls. In a longer call, it replaces the loop on the stack. */
    private static final long MIN_COMPILE_CALLS = 700;

    private static final long MAX_SHORT_CALL_NS = 150_000;

    private static final int WALL = 0;
    private static final int TIMED = 1;
    private static final int ELAPSED = 2;
    private static final int UNCOMPILED = 3;
    private static final int COMPILING = 4;
    private static final int COMPILER_BUSY = 5;
    private static final int STAT_COUNT = 6;

    /**
     * What sampling found on this PE.
     *
     * @param calls all calls made, with those of the warm-up
     * @param compiled whether every calling PE's loop was compiled by C2 from the first sample to the last
     */
    record Measurement(
            int batch,
            int samples,
            long calls,
            double meanNs,
            double allocatedBytes,
            boolean compiled,
            CoreConditions cores) {}

    private final Shmem shmem;
    private final TimeBudget budget;
    private final Histogram histogram;
    private final SymmetricLongArray stats;
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final JitMonitor jit;
    private final CoreProbe probe;

    /**
     * Empty trials that make this class's call sites megamorphic, and stay loaded to keep them so. Otherwise the
     * compiler would inline the first loop into the sampling code, and that loop would never be compiled on its own.
     */
    private final List<TrialSampler> dummyTrials;

    /** The number of consecutive warm-ups that timed out. After two, as in a JVM without C2, later rows do not wait. */
    private int compilerMisses;

    Sampler(Shmem shmem, TimeBudget budget, Histogram histogram, JitMonitor jit, CoreProbe probe) {
        this.probe = probe;
        this.jit = jit;
        this.shmem = shmem;
        this.budget = budget;
        this.histogram = histogram;
        this.stats = shmem.heap().allocateLongs(STAT_COUNT);
        this.dummyTrials = List.of(
                dummyTrial(Trial.of(i -> 0)),
                dummyTrial(Trial.of(i -> 1).before(() -> {}).after(() -> {}).finish(() -> {})),
                dummyTrial(Trial.of(i -> 2).before(() -> {}).finish(() -> {})));
        for (int iteration = 1; budget.awaitsCompiler() && iteration <= DUMMY_ITERATIONS; iteration++) {
            for (TrialSampler dummyTrial : dummyTrials) {
                dummyTrial.sample(1 + iteration % 2);
                dummyTrial.loopBytes();
            }
            if (iteration % 100 == 0) {
                jit.sleepWhileBusy();
            }
        }
    }

    private TrialSampler dummyTrial(Trial trial) {
        TimedLoop loop = TimedLoop.fresh();
        loop.load(trial.call, trial.then);
        return new TrialSampler(trial.batch(2), loop);
    }

    /** Measures a trial, with all PEs, and leaves this PE's samples in the histogram as picoseconds per call. */
    Measurement measure(Trial trial, TimedLoop loop, boolean firstRow) {
        loop.load(trial.call, trial.then);
        shmem.barrierAll();
        return new TrialSampler(trial, loop).measure(firstRow);
    }

    private long allocated() {
        return threads.getCurrentThreadAllocatedBytes();
    }

    private final class TrialSampler {
        private final Trial trial;
        private final TimedLoop loop;
        private long startNs;
        private long calls;
        private int batch;
        private boolean timedOut;

        // This PE's last round.
        private long timedNs;
        private long allocatedBytes;

        // Shared by all PEs: the time of a call on the clock, and with the untimed work around it.
        private double callNs;
        private double wallNs;

        TrialSampler(Trial trial, TimedLoop loop) {
            this.trial = trial;
            this.loop = loop;
            this.batch = Math.max(1, trial.batch);
        }

        Measurement measure(boolean firstRow) {
            for (int attempt = 1; ; attempt++) {
                boolean compiledBefore = warmUp(firstRow && attempt == 1 ? budget.slowWarmUpNs() : budget.warmUpNs());
                int samples = budget.samples() > 0
                        ? budget.samples()
                        : Math.clamp((long) (budget.samplingNs() / (wallNs * batch)), budget.minSamples(), MAX_SAMPLES);
                histogram.reset();
                CoreConditions cores = probe.around(trial.calling, () -> round(samples, batch));
                boolean compiled = compiledBefore && isCompiled();
                boolean disturbed = compiled != compiledBefore
                        || stats.getLocal(COMPILING) > stats.getLocal(WALL) / 8
                        || isCompilerBusy();
                if (!disturbed || timedOut || attempt == budget.attempts()) {
                    double sampled = (double) samples * batch;
                    return new Measurement(
                            batch, samples, calls, timedNs / sampled, allocatedBytes / sampled, compiled, cores);
                }
            }
        }

        /**
         * Runs until the loop is compiled and the compilers are idle, sets the batch size, and tells whether the loop
         * is compiled. A slow call stops once the compilers have been idle for {@code slowIdleNs}.
         */
        private boolean warmUp(long slowIdleNs) {
            startNs = System.nanoTime();
            long callsBefore = calls;
            double bestCallNs = Double.MAX_VALUE;
            double bestWallNs = Double.MAX_VALUE;
            long ranNs = 0;
            long idleNs = 0;
            int samples = 1;
            int chunk = 1;
            for (int rounds = 1; ; rounds++) {
                round(samples, chunk);
                bestCallNs = Math.min(bestCallNs, callNs);
                bestWallNs = Math.min(bestWallNs, wallNs);
                long roundCalls = (long) samples * batch;
                if (trial.batch == 0) {
                    batch = Integer.highestOneBit(Math.clamp((long) (SAMPLE_NS / bestCallNs), 1, MAX_BATCH));
                }
                ranNs += stats.getLocal(WALL);
                idleNs = isCompilerBusy() || stats.getLocal(COMPILING) > 1_000_000 ? 0 : idleNs + stats.getLocal(WALL);
                boolean slow = bestWallNs > budget.slowCallNs() || compilerMisses >= 2;
                boolean warm = isCompiled() ? idleNs > 0 && ranNs >= budget.warmUpNs() : slow && idleNs >= slowIdleNs;
                // The loop may be compiled from an earlier size, while this size takes a path of the library that is
                // not.
                warm &= calls >= MIN_COMPILE_CALLS || bestWallNs > MAX_SHORT_CALL_NS;
                // PEs that have just woken up may share a core until the scheduler separates them.
                warm &= wallNs < 2 * bestWallNs || idleNs >= budget.slowWarmUpNs();
                timedOut = stats.getLocal(ELAPSED) >= budget.compilerTimeoutNs(bestWallNs, ranNs);
                // The first rounds pay for linking and for first touches of memory.
                boolean calibrated = rounds >= 3 || (rounds == 2 && stats.getLocal(WALL) > budget.samplingNs());
                if (calibrated && (warm || timedOut)) {
                    boolean missed = !isCompiled() && calls - callsBefore > 10 * COMPILE_THRESHOLD;
                    compilerMisses = isCompiled() ? 0 : compilerMisses + (missed ? 1 : 0);
                    return isCompiled();
                }
                // Short runs make HotSpot compile the whole method, and not only replace the loop on the stack.
                chunk = isCompiled() ? MAX_BATCH : bestCallNs < 1000 ? 16 : 1;
                samples = (int) Math.max(1, Math.min(WARM_UP_ROUND_NS / wallNs, 8.0 * roundCalls) / batch);
                if (isCompilerBusy() && !timedOut) {
                    jit.sleepWhileBusy();
                    shmem.syncAll();
                }
            }
        }

        private boolean isCompilerBusy() {
            return stats.getLocal(COMPILER_BUSY) != 0;
        }

        private boolean isCompiled() {
            return stats.getLocal(UNCOMPILED) == 0;
        }

        private void round(int samples, int chunk) {
            long compilingBefore = jit.spentNs();
            long loopBytes = loopBytes();
            timedNs = 0;
            allocatedBytes = -allocated();
            long start = System.nanoTime();
            for (int sample = 0; trial.calling && sample < samples; sample++) {
                sample(chunk);
            }
            long wall = System.nanoTime() - start;
            allocatedBytes += allocated();
            long loopBytesAfter = loopBytes();
            allocatedBytes = Math.max(0, allocatedBytes - samples * Math.max(loopBytes, loopBytesAfter));
            trial.afterRound.run();

            stats.setLocal(WALL, wall);
            stats.setLocal(TIMED, timedNs);
            stats.setLocal(ELAPSED, System.nanoTime() - startNs);
            stats.setLocal(UNCOMPILED, loopBytesAfter);
            stats.setLocal(COMPILING, jit.spentNs() - compilingBefore);
            stats.setLocal(COMPILER_BUSY, jit.isBusy() ? 1 : 0);
            shmem.world().reduce(ReduceOp.MAX, stats, stats);
            long roundCalls = (long) samples * batch;
            calls += roundCalls;
            callNs = (double) Math.max(1, stats.getLocal(TIMED)) / roundCalls;
            wallNs = (double) Math.max(1, stats.getLocal(WALL)) / roundCalls;
        }

        private void sample(int chunk) {
            untimed(trial.before);
            long start = System.nanoTime();
            for (int from = 0; from < batch; from += chunk) {
                loop.run(from, Math.min(batch, from + chunk));
            }
            trial.finish.run();
            long ns = System.nanoTime() - start;
            untimed(trial.after);
            timedNs += ns;
            histogram.recordValue(Math.min(ns * 1000 / batch, histogram.getHighestTrackableValue()));
        }

        private void untimed(@Nullable Runnable action) {
            if (action != null) {
                allocatedBytes += allocated();
                action.run();
                allocatedBytes -= allocated();
            }
        }

        /** Returns what an empty run of the loop allocates, which is 0 once C2 has compiled it. */
        private long loopBytes() {
            if (!trial.calling) {
                return 0;
            }
            long before = allocated();
            loop.run(0, 0);
            return allocated() - before;
        }
    }
}
