package io.jshmem.bench.links;

import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Run;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;

/** Measures the latency and bandwidth from one PE to another host, and verifies the data that it receives. */
final class LinkProbe {
    static final int MIB = 1 << 20;

    private static final int WORDS = MIB / Long.BYTES;
    private static final int FIRST_WORDS = WORDS / 16;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;
    private static final int GETS = 8;
    private static final int MIN_SAMPLES = 3;
    private static final int SLOW_LINK_SAMPLES = 15;

    private final Run run;
    private final SymmetricLongArray source;
    private final SymmetricLongArray dest;

    /** How many words of the destination the last put has filled. */
    private final SymmetricLongArray filled;

    /** Long enough that a switch's burst allowance hardly counts. */
    private final long sampleNs;

    private long stamp;

    /** Collective. */
    LinkProbe(Run run) {
        this.run = run;
        this.source = run.longs(WORDS);
        this.dest = run.longs(WORDS);
        this.filled = run.longs(1);
        this.sampleNs = TimeUnit.MILLISECONDS.toNanos(run.quick() ? 20 : 40);
    }

    /** Gives every PE the same fresh data, and then enters a barrier. */
    void begin() {
        stamp += WORDS;
        filled.setLocal(0, 0);
        for (int word = 0; word < WORDS; word++) {
            source.setLocal(word, (stamp + word) * SCRAMBLE);
        }
        run.shmem().barrierAll();
    }

    /** Enters a barrier, and then verifies the data if this PE was a target. */
    void end(boolean received) {
        run.shmem().barrierAll();
        if (received) {
            // A slow link fills only the start in a sample's time.
            long bytes = filled.getLocal(0) * Long.BYTES;
            run.check(bytes > 0, "no data arrived from another host");
            long wrong = MemorySegment.mismatch(dest.localSegment(), 0, bytes, source.localSegment(), 0, bytes);
            run.check(wrong < 0, "byte " + wrong + " from another host differs from what was put");
        }
    }

    /** Returns the time of a get in the best sample, since a busy core can only add to it. It tries for longer while that is above {@code thresholdNs}. */
    double latencyNs(int pe, double thresholdNs) {
        double best = Double.MAX_VALUE;
        long begun = System.nanoTime();
        for (int sample = 0;
                sample < MIN_SAMPLES
                        || System.nanoTime() - begun < (best > thresholdNs ? SLOW_LINK_SAMPLES : 1) * sampleNs;
                sample++) {
            long start = System.nanoTime();
            for (int word = 0; word < GETS; word++) {
                run.expect((stamp + word) * SCRAMBLE, source.get(word, pe), "a get from another host");
            }
            best = Math.min(best, (double) (System.nanoTime() - start) / GETS);
        }
        return best;
    }

    /** Returns the bandwidth of the best sample, in 10^6 bytes per second. */
    double bandwidth(int pe) {
        long words = FIRST_WORDS;
        long bestNs = Long.MAX_VALUE;
        int samples = 0;
        while (samples < MIN_SAMPLES) {
            bestNs = Math.min(bestNs, put(words, pe));
            samples++;
            if (bestNs < sampleNs) {
                words *= 2;
                bestNs = Long.MAX_VALUE;
                samples = 0;
            }
        }
        return 1e3 * (double) words * Long.BYTES / (double) bestNs;
    }

    /** Puts continuously for the duration of several samples, and returns the number of bytes sent. */
    long stream(int pe) {
        long sent = 0;
        long words = FIRST_WORDS;
        for (long start = System.nanoTime(); System.nanoTime() - start < 8 * sampleNs; ) {
            long ns = put(words, pe);
            sent += words * Long.BYTES;
            words *= ns < sampleNs / 2 ? 2 : 1;
        }
        return sent;
    }

    /** Returns the time of puts of up to 1 MiB each, and one quiet. */
    private long put(long words, int pe) {
        long start = System.nanoTime();
        for (long left = words; left > 0; left -= WORDS) {
            dest.put(0, source, 0, Math.min(left, WORDS), pe);
        }
        filled.put(0, Math.min(words, WORDS), pe);
        run.shmem().quiet();
        return System.nanoTime() - start;
    }
}
