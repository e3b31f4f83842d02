package io.jshmem.runtime.message;

import io.jshmem.runtime.core.Progress;

/**
 * Bounds what a PE keeps on its Java heap for a consumer that is not ready, so that the producer waits instead. Where the
 * consumer in turn waits for that producer, the bound must give way, and so it doubles when nothing else can move. The
 * post's lock guards it.
 */
public final class BufferLimit {
    private static final long FIRST_BYTES = 32 << 20;

    /**
     * A PE that polls, or waits outside the library, never counts for a standstill. So the limit also grows when no message
     * has moved for the first of these times, or a producer has waited for the second.
     */
    private static final long QUIET_NS = 2_000_000_000L;

    private static final long PATIENCE_NS = 30_000_000_000L;
    private static final int NOBODY = -1;

    private final Progress waiter;
    private long bytes = Math.min(FIRST_BYTES, Runtime.getRuntime().maxMemory() / 16);

    /** The producer that has been refused for longest, and what was seen since the limit was last reviewed for it. */
    private int refused = NOBODY;

    private long reviewedNs;
    private long standstills;
    private long moves;
    private long movedNs;
    private boolean collected;

    public BufferLimit(Progress waiter) {
        this.waiter = waiter;
    }

    public long bytes() {
        return bytes;
    }

    /** Tells whether a producer may add so much to what is {@code held}. One that may not asks again for as long as it waits. */
    public boolean admits(int producer, long held, long more) {
        if (held + more > bytes) {
            review(producer, held, held + more);
        }
        return held + more <= bytes;
    }

    /** Notes that a producer has stopped waiting, by this limit's leave or in another way. */
    public void onResumed(int producer) {
        if (producer == refused) {
            refused = NOBODY;
        }
    }

    private void review(int producer, long held, long needed) {
        long nowNs = System.nanoTime();
        if (refused == NOBODY || moves != waiter.moves()) {
            moves = waiter.moves();
            movedNs = nowNs;
        }
        boolean standstill = standstills != waiter.standstills();
        boolean quiet = nowNs - movedNs > QUIET_NS;
        if (refused == NOBODY) {
            refused = producer;
            collected = false;
        } else if (standstill || nowNs - reviewedNs > (quiet ? QUIET_NS : PATIENCE_NS)) {
            grow(held, Math.max(2 * bytes, needed), standstill && quiet);
        } else {
            return;
        }
        standstills = waiter.standstills();
        reviewedNs = nowNs;
    }

    private void grow(long held, long wanted, boolean lastResort) {
        if (wanted > ceiling(held, lastResort) && !collected) {
            // What the JVM calls free leaves out its garbage.
            System.gc();
            collected = true;
        }
        bytes = Math.max(bytes, Math.min(wanted, ceiling(held, lastResort)));
    }

    /** Returns half of the Java heap that the program leaves free, or as a last resort nearly all of it. */
    private static long ceiling(long held, boolean lastResort) {
        Runtime jvm = Runtime.getRuntime();
        long room = held + jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        return lastResort ? room / 8 * 7 : room / 2;
    }
}
