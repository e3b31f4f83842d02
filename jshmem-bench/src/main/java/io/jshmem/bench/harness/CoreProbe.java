package io.jshmem.bench.harness;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.result.CoreConditions;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link CoreConditions} under which a row is sampled. The hop is timed on plain memory, so that it does not
 * depend on the library. The native baseline's {@code cores.c} does the same.
 */
final class CoreProbe {
    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
    private static final Path SCHEDULER_STATISTICS = Path.of("/proc/thread-self/schedstat");
    private static final int BURSTS = 8;
    private static final int TRIPS = 32;
    private static final int WARM_UP_BURSTS = 6000;

    /** A PE whose partner has no core gives up after this. */
    private static final long TIMEOUT_NS = 2_000_000;

    private final Shmem shmem;
    private final boolean leads;
    private final boolean timesHops;

    /** The wait for a core is then part of what is measured. */
    private final boolean oversubscribed;

    /** The word that the first pair passes back and forth; null on the other PEs. */
    private final @Nullable MemorySegment word;

    private long deadlineNs;

    /** Collective. Without {@code timesHops}, or unless the first pair shares memory and has cores, no hop is timed. */
    CoreProbe(Shmem shmem, Pairing pairing, JitMonitor jit, boolean timesHops) {
        this.shmem = shmem;
        int lead = pairing.lead();
        int partner = pairing.partner(lead);
        leads = shmem.myPe() == lead;
        SymmetricLongArray line = shmem.heap().allocateLongs(1);
        word = leads || shmem.myPe() == partner ? line.segmentAt(lead).orElse(null) : null;
        boolean crowded = shmem.shared().nPes() > Runtime.getRuntime().availableProcessors();
        oversubscribed = shmem.world().reduce(ReduceOp.MAX, crowded ? 1 : 0) == 1;
        boolean able = word != null && timesHops && !oversubscribed;
        this.timesHops = shmem.world().reduce(ReduceOp.SUM, able ? 1 : 0) == 2;
        if (this.timesHops && word != null) {
            warmUp(line.localSegment(), jit);
        }
    }

    /** Gets {@link #burst} compiled with every branch, since slow code would pass for a long hop. */
    private void warmUp(MemorySegment own, JitMonitor jit) {
        for (int burst = 1; burst <= WARM_UP_BURSTS; burst++) {
            // With a step of 0 a PE answers itself, and a turn of 1 never comes.
            deadlineNs = System.nanoTime() + burst % 3 * 20_000L;
            burst(own, burst % 50 == 0 ? 1 : 0, 0);
            if (burst % 500 == 0) {
                jit.sleepWhileBusy();
            }
        }
    }

    /** Runs {@code sampling} on every PE, and returns its conditions. Collective. */
    CoreConditions around(boolean calling, Runnable sampling) {
        // A PE that calls alone keeps the data in its own cache.
        boolean hops = timesHops && shmem.world().reduce(ReduceOp.SUM, calling ? 1 : 0) > 1;
        double before = hops ? hopNs() : 0;
        long start = System.nanoTime();
        long waitedBefore = waitedNs();
        sampling.run();
        double share =
                calling && !oversubscribed ? (double) (waitedNs() - waitedBefore) / (System.nanoTime() - start) : 0;
        double after = hops ? hopNs() : 0;
        return CoreConditions.of(before, after, 100 * shmem.world().reduce(ReduceOp.MAX, share));
    }

    /** Returns half of the fastest burst's round trip, or 0 if no burst ended in time. */
    private double hopNs() {
        if (leads && word != null) {
            WORD.setVolatile(word, 0L, 0L);
        }
        shmem.barrierAll();
        deadlineNs = System.nanoTime() + TIMEOUT_NS;
        long best = Long.MAX_VALUE;
        for (int burst = 0; word != null && burst < BURSTS; burst++) {
            long start = System.nanoTime();
            if (!burst(word, 2L * TRIPS * burst + (leads ? 0 : 1), 1)) {
                break;
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        return shmem.world().reduce(ReduceOp.MAX, leads && best < Long.MAX_VALUE ? best / (2.0 * TRIPS) : 0);
    }

    /** Raises the word each time that it is this PE's turn. Returns false if the deadline passes. */
    private boolean burst(MemorySegment shared, long first, long step) {
        for (int trip = 0; trip < TRIPS; trip++) {
            long turn = first + 2 * step * trip;
            for (int spins = 1; (long) WORD.getAcquire(shared, 0L) != turn; spins++) {
                if (spins % 1024 == 0 && System.nanoTime() - deadlineNs > 0) {
                    return false;
                }
            }
            WORD.setRelease(shared, 0L, turn + step);
        }
        return true;
    }

    /** Returns how long this thread has been ready to run and had no core; 0 where the system does not say. */
    private static long waitedNs() {
        try {
            return Long.parseLong(Files.readString(SCHEDULER_STATISTICS).split(" ")[1]);
        } catch (IOException notLinux) {
            return 0;
        }
    }
}
