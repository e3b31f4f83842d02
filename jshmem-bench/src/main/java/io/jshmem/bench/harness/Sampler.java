package io.jshmem.bench.harness;

import com.sun.management.ThreadMXBean;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Warms a trial up and samples it. Work goes in rounds; after each, the PEs share what they saw, and every decision
 * rests on the shared figures alone, so that all PEs make the same calls.
 */
final class Sampler {
    /** A sample lasts half of this or more, which keeps the clock's own cost near one percent. */
    private static final long SAMPLE_NS = 5_000;

    private static final int DECOY_TURNS = 400;
    private static final int MAX_BATCH = 4096;
    private static final int MAX_SAMPLES = 1_000_000;
    private static final long WARM_UP_ROUND_NS = 1_000_000;

    /** HotSpot compiles a method with C2 after about this many calls and loop turns. */
    private static final long COMPILE_THRESHOLD = 16_000;

    private static final int WALL = 0;
    private static final int TIMED = 1;
    private static final int ELAPSED = 2;
    private static final int UNCOMPILED = 3;
    private static final int COMPILING = 4;
    private static final int COMPILER_BUSY = 5;
    private static final int FACTS = 6;

    /**
     * What sampling found on this PE.
     *
     * @param calls all calls made, with those of the warm-up
     * @param compiled whether every calling PE's loop was compiled by C2 from the first sample to the last
     */
    record Measurement(int batch, int samples, long calls, double meanNs, double allocatedBytes, boolean compiled) {}

    private final Shmem shmem;
    private final Pace pace;
    private final Histogram histogram;
    private final SymmetricLongArray facts;
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Jit jit;

    /**
     * Empty trials that fill the type profiles of this class's calls, and stay loaded to keep them so. Otherwise the
     * compiler would copy whichever loop came first into the sampling code, and that loop would never be compiled itself.
     */
    private final List<Rounds> decoys;

    /** Warm-ups in a row that waited in vain. After two, as in a JVM without C2, later rows do not wait. */
    private int compilerMisses;

    Sampler(Shmem shmem, Pace pace, Histogram histogram, Jit jit, Supplier<Loop> loops) {
        this.jit = jit;
        this.shmem = shmem;
        this.pace = pace;
        this.histogram = histogram;
        this.facts = shmem.heap().allocateLongs(FACTS);
        this.decoys = List.of(
                decoy(loops, Trial.of(i -> 0)),
                decoy(loops, Trial.of(i -> 1).before(() -> {}).after(() -> {}).finish(() -> {})),
                decoy(loops, Trial.of(i -> 2).before(() -> {}).finish(() -> {})));
        for (int turn = 1; pace.awaitsCompiler() && turn <= DECOY_TURNS; turn++) {
            for (Rounds decoy : decoys) {
                decoy.sample(1 + turn % 2);
                decoy.loopBytes();
            }
            if (turn % 100 == 0) {
                jit.giveWay();
            }
        }
    }

    private Rounds decoy(Supplier<Loop> loops, Trial trial) {
        Loop loop = loops.get();
        loop.load(trial.call, trial.then);
        return new Rounds(trial.batch(2), loop);
    }

    /** Measures a trial, with all PEs, and leaves this PE's samples in the histogram as picoseconds a call. */
    Measurement measure(Trial trial, Loop loop, boolean firstRow) {
        loop.load(trial.call, trial.then);
        shmem.barrierAll();
        return new Rounds(trial, loop).measure(firstRow);
    }

    private long allocated() {
        return threads.getCurrentThreadAllocatedBytes();
    }

    private final class Rounds {
        private final Trial trial;
        private final Loop loop;
        private long startNs;
        private long calls;
        private int batch;
        private boolean outOfPatience;

        // This PE's last round.
        private long timedNs;
        private long allocatedBytes;

        // Shared by all PEs: the time of a call on the clock, and with the untimed work around it.
        private double callNs;
        private double wallNs;

        Rounds(Trial trial, Loop loop) {
            this.trial = trial;
            this.loop = loop;
            this.batch = Math.max(1, trial.batch);
        }

        Measurement measure(boolean firstRow) {
            for (int attempt = 1; ; attempt++) {
                boolean compiledBefore = warmUp(firstRow && attempt == 1 ? pace.slowWarmUpNs() : pace.warmUpNs());
                int samples = pace.samples() > 0
                        ? pace.samples()
                        : Math.clamp((long) (pace.samplingNs() / (wallNs * batch)), pace.fewestSamples(), MAX_SAMPLES);
                histogram.reset();
                round(samples, batch);
                boolean compiled = compiledBefore && isCompiled();
                boolean disturbed = compiled != compiledBefore
                        || facts.getLocal(COMPILING) > facts.getLocal(WALL) / 8
                        || isCompilerBusy();
                if (!disturbed || outOfPatience || attempt == pace.attempts()) {
                    double sampled = (double) samples * batch;
                    return new Measurement(
                            batch, samples, calls, timedNs / sampled, allocatedBytes / sampled, compiled);
                }
            }
        }

        /**
         * Runs until the loop is compiled and the compilers rest, sets the batch, and tells whether the loop is compiled.
         * A slow call stops once it has run for {@code slowCalmNs} without giving the compilers work.
         */
        private boolean warmUp(long slowCalmNs) {
            startNs = System.nanoTime();
            long callsBefore = calls;
            double bestCallNs = Double.MAX_VALUE;
            double bestWallNs = Double.MAX_VALUE;
            long ranNs = 0;
            long calmNs = 0;
            int samples = 1;
            int piece = 1;
            for (int rounds = 1; ; rounds++) {
                round(samples, piece);
                bestCallNs = Math.min(bestCallNs, callNs);
                bestWallNs = Math.min(bestWallNs, wallNs);
                long roundCalls = (long) samples * batch;
                if (trial.batch == 0) {
                    batch = Integer.highestOneBit(Math.clamp((long) (SAMPLE_NS / bestCallNs), 1, MAX_BATCH));
                }
                ranNs += facts.getLocal(WALL);
                calmNs = isCompilerBusy() || facts.getLocal(COMPILING) > 1_000_000 ? 0 : calmNs + facts.getLocal(WALL);
                boolean slow = bestWallNs > pace.slowCallNs() || compilerMisses >= 2;
                boolean warm = isCompiled() ? calmNs > 0 && ranNs >= pace.warmUpNs() : slow && calmNs >= slowCalmNs;
                // PEs that wake from a rest may share a core until the scheduler parts them.
                warm &= wallNs < 2 * bestWallNs || calmNs >= pace.slowWarmUpNs();
                outOfPatience = facts.getLocal(ELAPSED) >= pace.compilerPatienceNs(bestWallNs, ranNs);
                // The first rounds pay for linking and for first touches of memory.
                boolean calibrated = rounds >= 3 || (rounds == 2 && facts.getLocal(WALL) > pace.samplingNs());
                if (calibrated && (warm || outOfPatience)) {
                    boolean missed = !isCompiled() && calls - callsBefore > 10 * COMPILE_THRESHOLD;
                    compilerMisses = isCompiled() ? 0 : compilerMisses + (missed ? 1 : 0);
                    return isCompiled();
                }
                // Short runs of the loop get it compiled whole, not only replaced on the stack.
                piece = isCompiled() ? MAX_BATCH : bestCallNs < 1000 ? 16 : 1;
                samples = (int) Math.max(1, Math.min(WARM_UP_ROUND_NS / wallNs, 8.0 * roundCalls) / batch);
                if (isCompilerBusy() && !outOfPatience) {
                    jit.giveWay();
                    shmem.syncAll();
                }
            }
        }

        private boolean isCompilerBusy() {
            return facts.getLocal(COMPILER_BUSY) != 0;
        }

        private boolean isCompiled() {
            return facts.getLocal(UNCOMPILED) == 0;
        }

        private void round(int samples, int piece) {
            long compilingBefore = jit.spentNs();
            long loopBytes = loopBytes();
            timedNs = 0;
            allocatedBytes = -allocated();
            long start = System.nanoTime();
            for (int sample = 0; trial.calling && sample < samples; sample++) {
                sample(piece);
            }
            long wall = System.nanoTime() - start;
            allocatedBytes += allocated();
            long loopBytesAfter = loopBytes();
            allocatedBytes = Math.max(0, allocatedBytes - samples * Math.max(loopBytes, loopBytesAfter));
            trial.afterRound.run();

            facts.setLocal(WALL, wall);
            facts.setLocal(TIMED, timedNs);
            facts.setLocal(ELAPSED, System.nanoTime() - startNs);
            facts.setLocal(UNCOMPILED, loopBytesAfter);
            facts.setLocal(COMPILING, jit.spentNs() - compilingBefore);
            facts.setLocal(COMPILER_BUSY, jit.isBusy() ? 1 : 0);
            shmem.world().reduce(ReduceOp.MAX, facts, facts);
            long roundCalls = (long) samples * batch;
            calls += roundCalls;
            callNs = (double) Math.max(1, facts.getLocal(TIMED)) / roundCalls;
            wallNs = (double) Math.max(1, facts.getLocal(WALL)) / roundCalls;
        }

        private void sample(int piece) {
            untimed(trial.before);
            long start = System.nanoTime();
            for (int from = 0; from < batch; from += piece) {
                loop.run(from, Math.min(batch, from + piece));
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
