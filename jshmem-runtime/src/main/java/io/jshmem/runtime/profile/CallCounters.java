package io.jshmem.runtime.profile;

import io.jshmem.spi.CallKind;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The calls, bytes and waiting times of one thread. They are exact. Finding a call's site needs a walk of the stack, so
 * that is done for a random sample, about once in 8 to 32 ms for each kind of call.
 */
class CallCounters {
    private static final long MIN_SAMPLE_GAP_NS = 8_000_000;
    private static final long MAX_SAMPLE_GAP_NS = 32_000_000;
    private static final long MAX_CALLS_PER_SAMPLE = 1 << 24;

    /** The counts of one kind of call. */
    static final class OfKind {
        /** Calls and bytes, in turn, first without a target and then for each PE. */
        final long[] byTarget;

        long waitedForPesNs;
        long waitedForNetworkNs;
        private long untilSample = 1;
        private long callsPerSample = 1;
        private long sampledNs = System.nanoTime();

        private OfKind(int targets) {
            this.byTarget = new long[2 * (1 + targets)];
        }

        /** Every call is then sampled with the same chance, wherever it stands in a loop. */
        private void drawNextSample(long meanCalls) {
            callsPerSample = Math.clamp(meanCalls, 1, MAX_CALLS_PER_SAMPLE);
            untilSample =
                    1 + (long) (ThreadLocalRandom.current().nextExponential() / -Math.log1p(-1.0 / callsPerSample));
        }
    }

    /** The counters of threads that have none of their own. */
    static final class Shared extends CallCounters {
        Shared(StatisticsRecorder statistics) {
            super(statistics);
        }

        @Override
        synchronized void count(CallKind kind, int target, long bytes) {
            super.count(kind, target, bytes);
        }

        @Override
        synchronized void add(CallKind kind, int target, long calls, long bytes) {
            super.add(kind, target, calls, bytes);
        }

        @Override
        synchronized void creditSite(CallKind kind, long calls) {
            super.creditSite(kind, calls);
        }

        @Override
        synchronized void addWait(CallKind kind, long waitedNs, boolean forNetwork) {
            super.addWait(kind, waitedNs, forNetwork);
        }

        @Override
        synchronized void creditSiteWithWait(CallKind kind, long waitedNs) {
            super.creditSiteWithWait(kind, waitedNs);
        }
    }

    final @Nullable OfKind[] kinds = new OfKind[CallKind.values().length];
    private final StatisticsRecorder statistics;

    CallCounters(StatisticsRecorder statistics) {
        this.statistics = statistics;
    }

    void count(CallKind kind, int target, long bytes) {
        OfKind counts = of(kind);
        counts.byTarget[2 * target + 2]++;
        counts.byTarget[2 * target + 3] += bytes;
        if (--counts.untilSample <= 0) {
            sample(kind, counts, 1);
        }
    }

    void add(CallKind kind, int target, long calls, long bytes) {
        OfKind counts = of(kind);
        counts.byTarget[2 * target + 2] += calls;
        counts.byTarget[2 * target + 3] += bytes;
    }

    void creditSite(CallKind kind, long calls) {
        OfKind counts = of(kind);
        counts.untilSample -= calls;
        if (counts.untilSample <= 0) {
            sample(kind, counts, calls);
        }
    }

    void addWait(CallKind kind, long waitedNs, boolean forNetwork) {
        OfKind counts = of(kind);
        counts.waitedForNetworkNs += forNetwork ? waitedNs : 0;
        counts.waitedForPesNs += forNetwork ? 0 : waitedNs;
    }

    void creditSiteWithWait(CallKind kind, long waitedNs) {
        statistics.addSite(kind, 0, waitedNs);
        OfKind counts = of(kind);
        // Slow calls that follow many fast ones would otherwise not be sampled for a long time.
        if (System.nanoTime() - counts.sampledNs > MAX_SAMPLE_GAP_NS) {
            counts.drawNextSample(counts.callsPerSample / 2);
        }
    }

    long callsPerSample(CallKind kind) {
        return of(kind).callsPerSample;
    }

    private OfKind of(CallKind kind) {
        OfKind counts = kinds[kind.ordinal()];
        return counts != null ? counts : create(kind);
    }

    private OfKind create(CallKind kind) {
        OfKind counts = new OfKind(kind.hasTarget() ? statistics.nPes : 0);
        kinds[kind.ordinal()] = counts;
        return counts;
    }

    private void sample(CallKind kind, OfKind counts, long calls) {
        long gapNs = System.nanoTime() - counts.sampledNs;
        long mean = Math.max(calls, counts.callsPerSample);
        statistics.addSite(kind, mean, 0);
        counts.drawNextSample(gapNs < MIN_SAMPLE_GAP_NS ? 2 * mean : gapNs > MAX_SAMPLE_GAP_NS ? mean / 2 : mean);
        counts.sampledNs = System.nanoTime();
    }
}
