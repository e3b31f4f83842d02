package io.jshmem.runtime.heap;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.ThreadPauses;
import java.lang.foreign.MemorySegment;

/**
 * The lock that makes accumulates into one heap atomic. It is a word at the end of that heap, which the PEs of its host and
 * its owner's network code take. A range is combined with plain instructions, by the only holder. Indexed accumulates use
 * atomic instructions, so they share the lock.
 *
 * <p>A holder keeps the lock for a bounded piece of work, and waits for nothing meanwhile.
 */
public final class AccumulateLock {
    /** The bytes at the end of a heap that are reserved: the word's cache line, and the one that is prefetched with it. */
    public static final int BYTES = 128;

    /** The ways to hold the lock, as what a holder adds to the word. */
    public static final long EXCLUSIVE = 2;

    public static final long SHARED = 4;

    /** A waiter sets this bit, and the next holder clears it. */
    private static final long WANTED = 1;

    /** A thread lets an earlier waiter go first for this many tries, or one that locks in a loop would starve it. */
    private static final int DEFERRED_TRIES = 8;

    private AccumulateLock() {}

    /** Takes the lock. {@code checkJob} throws if the job has ended, since the holder may have died. */
    public static void lock(MemorySegment heap, long mode, Runnable checkJob) {
        long word = heap.byteSize() - BYTES;
        long state = 0;
        for (int tries = 0; ; tries++) {
            boolean free = (state & WANTED) != 0
                    ? state == WANTED && tries >= DEFERRED_TRIES
                    : state == 0 || (mode == SHARED && state != EXCLUSIVE);
            if (free) {
                long seen = AtomicOp.COMPARE_SWAP.apply(heap, word, Long.BYTES, (state & ~WANTED) + mode, state);
                if (seen == state) {
                    return;
                }
                state = seen;
            } else {
                if ((state & WANTED) == 0) {
                    AtomicOp.OR.apply(heap, word, Long.BYTES, WANTED, 0);
                }
                checkJob.run();
                ThreadPauses.awaitHolder(tries);
                state = Memory.load(heap, word, Long.BYTES);
            }
        }
    }

    public static void unlock(MemorySegment heap, long mode) {
        AtomicOp.ADD.apply(heap, heap.byteSize() - BYTES, Long.BYTES, -mode, 0);
    }
}
