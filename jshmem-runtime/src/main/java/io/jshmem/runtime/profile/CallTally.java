package io.jshmem.runtime.profile;

import io.jshmem.spi.CallKind;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Counts a one-sided call of the thread that called init with a single store, since such a call may itself take only a
 * nanosecond or two. The counts go on to that thread's {@link CallCounters} in batches of random length.
 *
 * <pre>
 * a cell: | minus the calls that its batch still lacks : 20 | bytes : 44 |
 * </pre>
 */
public final class CallTally {
    private static final int BYTE_BITS = 44;
    private static final long ONE_CALL = 1L << BYTE_BITS;
    private static final int MAX_BATCH = 4096;
    private static final long MAX_CALL_BYTES = ONE_CALL / MAX_BATCH;
    private static final int CELLS_PER_PE = 16;
    private static final int BATCHES_PER_SAMPLE = 4;

    /** The thread that may use the cells. It is null while that thread's calls are the library's own. */
    @Nullable
    Thread thread = Thread.currentThread();

    private final long[] cells;
    private final int[] batches;
    private final Probes probes;
    private final CallCounters counters;

    CallTally(Probes probes, CallCounters counters, int nPes) {
        this.probes = probes;
        this.counters = counters;
        this.cells = new long[CELLS_PER_PE * nPes];
        this.batches = new int[cells.length];
    }

    /** As {@link Probes#count}, for a kind that has a target. */
    public void count(CallKind kind, int target, long bytes) {
        if (Thread.currentThread() != thread || bytes >= MAX_CALL_BYTES) {
            onOtherCall(kind, target, bytes);
        } else if ((cells[CELLS_PER_PE * target + kind.ordinal()] += ONE_CALL + bytes) >= 0) {
            onFullBatch(kind, target);
        }
    }

    /** Passes on the batches that are not full. */
    void flush() {
        for (CallKind kind : CallKind.values()) {
            for (int target = 0; kind.hasTarget() && target < cells.length / CELLS_PER_PE; target++) {
                passOn(kind, target, 0);
            }
        }
    }

    private void onOtherCall(CallKind kind, int target, long bytes) {
        probes.count(kind, target, bytes);
    }

    private void onFullBatch(CallKind kind, int target) {
        int longest = Math.clamp(counters.callsPerSample(kind) / BATCHES_PER_SAMPLE, 1, MAX_BATCH);
        counters.creditSite(
                kind, passOn(kind, target, 1 + ThreadLocalRandom.current().nextInt(longest)));
    }

    /** Starts a cell's next batch, and returns the calls of its last. */
    private long passOn(CallKind kind, int target, int nextBatch) {
        int index = CELLS_PER_PE * target + kind.ordinal();
        long calls = batches[index] + (cells[index] >> BYTE_BITS);
        counters.add(kind, target, calls, cells[index] & (ONE_CALL - 1));
        batches[index] = nextBatch;
        cells[index] = -nextBatch * ONE_CALL;
        return calls;
    }
}
