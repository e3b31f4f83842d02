package io.jshmem.spi;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The ways in which a waiting thread lets others run. */
public final class Pauses {
    private static final int YIELDS_A_PARK = 16;
    private static final long PARK_NS = 50_000;

    private Pauses() {}

    /**
     * Yields. A virtual thread parks now and then instead: its carrier takes from one queue for as long as that has work,
     * so virtual threads that only yield can keep all others from running.
     */
    public static void giveWay() {
        if (Thread.currentThread().isVirtual() && ThreadLocalRandom.current().nextInt(YIELDS_A_PARK) == 0) {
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
