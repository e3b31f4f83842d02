package io.jshmem.spi;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The ways in which a waiting thread lets others run. */
public final class ThreadPauses {
    private static final int YIELDS_PER_PARK = 16;
    private static final long PARK_NS = 50_000;

    private static final int HOLDER_SPINS = 64;

    private ThreadPauses() {}

    /** Pauses after {@code tries} failed attempts at a lock that is only ever held for a moment. */
    public static void awaitHolder(int tries) {
        if (tries < HOLDER_SPINS) {
            Thread.onSpinWait();
        } else if (tries < 2 * HOLDER_SPINS || !Thread.currentThread().isVirtual()) {
            Thread.yield();
        } else {
            // The holder may need this carrier thread, which is free only when all that want the lock sleep at once.
            park(tries * 1000L);
        }
    }

    /**
     * Yields. A virtual thread parks now and then instead: its carrier thread takes from one queue for as long as that
     * has work, so virtual threads that only yield can keep all others from running.
     */
    public static void giveWay() {
        if (Thread.currentThread().isVirtual() && ThreadLocalRandom.current().nextInt(YIELDS_PER_PARK) == 0) {
            park(PARK_NS);
        } else {
            Thread.yield();
        }
    }

    /** Parks even if the interrupt flag is set, and keeps the flag. */
    public static void park(long durationNs) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(durationNs);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
