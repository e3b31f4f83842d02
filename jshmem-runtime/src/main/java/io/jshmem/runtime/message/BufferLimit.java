package io.jshmem.runtime.message;

import io.jshmem.runtime.core.ProgressEngine;

/**
 * Bounds what a PE keeps on its Java heap for a consumer that is not ready, so that the producer waits instead. Where the
 * consumer in turn waits for that producer, the bound must give way, and so it doubles when nothing else can move. The
 * message engine's lock guards it.
 */
public final class BufferLimit {
    private static final long INITIAL_BYTES = 32 << 20;

    /**
     * A PE that polls, or waits outside the library, never counts for a standstill. So the limit also grows when no message
     * has moved for the first of these times, or a producer has waited for the second.
     */
    private static final long QUIET_NS = 2_000_000_000L;

    private static final long MAX_PRODUCER_WAIT_NS = 30_000_000_000L;
    /** More than half of the free Java heap is taken only after so long without a message: at a standstill, and otherwise. */
    private static final long LAST_RESORT_NS = 8_000_000_000L;

    private static final long LAST_RESORT_WITHOUT_STANDSTILL_NS = 30_000_000_000L;

    private static final int NONE = -1;

    private final ProgressEngine waiter;
    private long bytes = Math.min(INITIAL_BYTES, Runtime.getRuntime().maxMemory() / 16);

    /** The producer that has been refused for longest, and what was seen since the limit was last reviewed for it. */
    private int refused = NONE;

    private long reviewedNs;
    private long standstills;
    private long moves;
    private long movedNs;
    /** How many of the two ceilings have had their garbage collection since the refusal began. */
    private int collections;

    private boolean announced;

    public BufferLimit(ProgressEngine waiter) {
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

    /** Notes that a producer has stopped waiting, because this limit allowed it or in another way. */
    public void onResumed(int producer) {
        if (producer == refused) {
            refused = NONE;
        }
    }

    private void review(int producer, long held, long needed) {
        long nowNs = System.nanoTime();
        if (refused == NONE || moves != waiter.moves()) {
            moves = waiter.moves();
            movedNs = nowNs;
        }
        boolean standstill = standstills != waiter.standstills();
        boolean quiet = nowNs - movedNs > QUIET_NS;
        if (refused == NONE) {
            refused = producer;
            collections = 0;
        } else if (standstill || nowNs - reviewedNs > (quiet ? QUIET_NS : MAX_PRODUCER_WAIT_NS)) {
            grow(held, needed, nowNs - movedNs > (standstill ? LAST_RESORT_NS : LAST_RESORT_WITHOUT_STANDSTILL_NS));
        } else {
            return;
        }
        standstills = waiter.standstills();
        reviewedNs = nowNs;
    }

    private void grow(long held, long needed, boolean lastResort) {
        long wanted = Math.max(2 * bytes, needed);
        int stage = lastResort ? 2 : 1;
        if (wanted > ceiling(held, lastResort) && collections < stage) {
            // What the JVM calls free leaves out its garbage.
            System.gc();
            collections = stage;
        }
        bytes = Math.max(bytes, Math.min(wanted, ceiling(held, lastResort)));
        if (lastResort && needed > bytes && !announced) {
            announced = true;
            System.err.println(
                    "jshmem: a PE keeps " + (held >> 20)
                            + " MiB of messages or items that nobody has taken yet, and its"
                            + " Java heap has no room for more, so their sender waits. If the job hangs, receive sooner or raise -J-Xmx");
        }
    }

    /** Returns half of the Java heap that the program leaves free, or as a last resort nearly all of it. */
    private static long ceiling(long held, boolean lastResort) {
        Runtime jvm = Runtime.getRuntime();
        long room = held + jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        return lastResort ? room / 8 * 7 : room / 2;
    }
}
