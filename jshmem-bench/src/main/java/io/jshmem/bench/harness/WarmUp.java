package io.jshmem.bench.harness;

import io.jshmem.ReduceOp;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Warm-up for code that is so slow while cold that {@link Sampler} would take it for a long call, or that is not sampled. */
public final class WarmUp {
    private static final long WORK_NS = 4_000_000;
    private static final long REST_NS = 4_000_000;

    private WarmUp() {}

    /** Repeats a collective step on all PEs, for a tenth of the time under {@code --quick}. */
    public static void repeat(Run run, long milliseconds, Runnable step) {
        long start = System.nanoTime();
        long limitNs = TimeUnit.MILLISECONDS.toNanos(milliseconds) / (run.quick() ? 10 : 1);
        for (long elapsed = 0, nextRest = WORK_NS; elapsed < limitNs; ) {
            step.run();
            elapsed = run.shmem().world().reduce(ReduceOp.MAX, System.nanoTime() - start);
            if (elapsed > nextRest) {
                // Where every core has a PE on it, the compiler runs only while PEs rest.
                LockSupport.parkNanos(REST_NS);
                nextRest = elapsed + REST_NS + WORK_NS;
            }
        }
    }
}
