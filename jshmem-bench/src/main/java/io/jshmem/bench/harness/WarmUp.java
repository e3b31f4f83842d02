package io.jshmem.bench.harness;

import io.jshmem.ReduceOp;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A fixed-time warm-up, for code that is not sampled or that starts too slowly for the sampler to warm it up. */
public final class WarmUp {
    private static final long WORK_NS = 4_000_000;
    private static final long SLEEP_NS = 4_000_000;

    private WarmUp() {}

    /** Repeats a collective step on all PEs, for a tenth of the time under {@code --quick}. */
    public static void repeat(Run run, long milliseconds, Runnable step) {
        long start = System.nanoTime();
        long limitNs = TimeUnit.MILLISECONDS.toNanos(milliseconds) / (run.quick() ? 10 : 1);
        for (long elapsed = 0, nextSleep = WORK_NS; elapsed < limitNs; ) {
            step.run();
            elapsed = run.shmem().world().reduce(ReduceOp.MAX, System.nanoTime() - start);
            if (elapsed > nextSleep) {
                // If every core has a PE on it, the compiler runs only while PEs sleep.
                LockSupport.parkNanos(SLEEP_NS);
                nextSleep = elapsed + SLEEP_NS + WORK_NS;
            }
        }
    }
}
