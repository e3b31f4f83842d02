package io.jshmem;

import io.jshmem.spi.CallKind;
import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One mutex for the whole job. PEs that call {@link #lock} get it in the order of their arrival, and it excludes threads
 * of one PE too. It is not reentrant. {@link #unlock} first completes the default context's operations.
 *
 * <p>{@link #lockInterruptibly} and the timed {@link #tryLock(long, TimeUnit)} do not join the queue, since they may
 * have to leave it: they take the lock when no thread holds it or is queued for it.
 *
 * <p>A PE that finalizes while it holds a lock aborts the job if another PE waits for that lock, then or later. Calling
 * {@link #tryLock()} for 2 seconds without a pause counts as waiting.
 */
public final class SymmetricLock implements Lock {
    // An MCS queue: each PE waits on a word of its own. TAIL and NEXT hold a PE number plus one.
    // A PE that finalizes with the lock negates TAIL.
    // NEXT and GRANTED share a cache line, since a PE that hands over and queues again writes both.
    private static final int TAIL = 0;
    private static final int NEXT = 8;
    private static final int GRANTED = 9;
    static final int WORDS = 16;

    /** Failed tries of an abandoned lock count as waiting after this long, if no pause exceeds the maximum. */
    private static final long MAX_RETRY_NS = 2_000_000_000L;

    private static final long MAX_PAUSE_NS = 50_000_000;

    /** A PE that pauses between its tries may give up by itself, so it only gets a warning. */
    private static final int PAUSED_TRIES_BEFORE_WARNING = 50;

    final SymmetricLongArray words;
    private final Signal granted;
    private final Signal next;
    private final Waiter waiter;
    private final long me;
    private final int home;

    /** The thread that uses this PE's one place in the queue. */
    private final AtomicReference<@Nullable Thread> owner = new AtomicReference<>();

    /** Of the threads that wait for that place, one polls for it and the others block on this lock. */
    private final Lock localWaiters = new ReentrantLock();

    /** Grants received so far. Counting them saves clearing the word, which would cost a cache miss. */
    private long grants;

    private long firstFailedTryNs = System.nanoTime() - 2 * MAX_PAUSE_NS;
    private long lastFailedTryNs = firstFailedTryNs;
    private int pausedFailedTries;

    SymmetricLock(SymmetricLongArray words, int home) {
        Shmem shmem = words.block.shmem;
        this.words = words;
        this.granted = words.signal(GRANTED);
        this.next = words.signal(NEXT);
        this.waiter = shmem.waiter;
        this.me = shmem.myPe() + 1L;
        this.home = home;
    }

    /**
     * Waits for the lock ({@code shmem_set_lock}).
     *
     * @throws IllegalStateException if this thread holds it
     */
    @Override
    public void lock() {
        checkNotHeld();
        try (Region _ = waiter.enter(CallKind.LOCK, home)) {
            if (!owner.compareAndSet(null, Thread.currentThread())) {
                awaitLocalOwnership();
            }
            long previous = words.atomicSwap(TAIL, me, home);
            if (previous < 0) {
                throw abandoned(-previous, me);
            }
            if (previous != 0) {
                next.set(me, (int) previous - 1);
                awaitGrant(previous);
            }
        }
    }

    /** Takes the lock if it is free ({@code shmem_test_lock}), and tells whether it did. */
    @Override
    public boolean tryLock() {
        try (Region _ = waiter.enter(CallKind.LOCK, home)) {
            long tail = attempt();
            if (tail < 0) {
                countFailedTry(-tail);
            }
            return tail == 0;
        }
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        checkNotHeld();
        long start = System.nanoTime();
        boolean untimed = unit.toNanos(time) == Long.MAX_VALUE;
        int round = 0;
        try (Region _ = waiter.enter(CallKind.LOCK, home)) {
            while (!Thread.interrupted()) {
                if (System.nanoTime() - start >= unit.toNanos(time)) {
                    return tryLock();
                }
                long tail = attempt();
                if (tail == 0) {
                    return true;
                }
                if (tail < 0 && untimed) {
                    throw abandoned(-tail, me);
                }
                round = waiter.idle(round, Waiter.Wait.ANY_PE);
            }
            throw new InterruptedException("interrupted while waiting for a symmetric lock");
        } finally {
            waiter.done(round);
        }
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        tryLock(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    /**
     * Quiets the default context and releases the lock ({@code shmem_clear_lock}).
     *
     * @throws IllegalMonitorStateException if this thread does not hold it
     */
    @Override
    public void unlock() {
        words.block.checkLive();
        if (owner.get() != Thread.currentThread()) {
            throw new IllegalMonitorStateException("this thread of PE " + (me - 1) + " does not hold the lock");
        }
        try (Region _ = waiter.enter(CallKind.UNLOCK, home)) {
            // The release may be sent together with the last writes if they go to the same PE.
            int successor = (int) next.fetch() - 1;
            boolean complete = words.core.quietBefore(successor >= 0 ? successor : home);
            if (successor < 0) {
                // The reply to the compare-and-swap confirms those writes.
                complete = true;
                successor = words.atomicCompareSwap(TAIL, me, 0, home) == me ? -1 : (int) next.waitUntil(Cmp.NE, 0) - 1;
            }
            if (successor >= 0) {
                // If a quiet must follow, the grant shares a packet with the quiet's request for an acknowledgment.
                if (complete) {
                    granted.add(1, successor);
                } else {
                    words.atomicAdd(GRANTED, 1, successor);
                    words.core.quiet();
                }
                words.setLocal(NEXT, 0);
            }
            owner.setRelease(null);
        }
    }

    /** Throws {@link UnsupportedOperationException}; wait on a {@link Signal} instead. */
    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("a symmetric lock has no conditions; wait on a Signal instead");
    }

    /** Runs at finalize. */
    void abandon() {
        long tail = owner.get() == null ? me : words.atomicCompareSwap(TAIL, me, -me, home);
        if (tail != me && tail > 0) {
            throw abandoned(me, tail);
        }
    }

    /** Takes the lock and returns 0, or returns the tail of its queue. */
    private long attempt() {
        words.block.checkLive();
        long tail = me;
        if (owner.compareAndSet(null, Thread.currentThread())) {
            tail = words.atomicCompareSwap(TAIL, 0, me, home);
            if (tail == 0) {
                return 0;
            }
            owner.set(null);
        }
        waiter.poll();
        // A loop of these calls must not keep the holder, or its progress threads, off the cores.
        ThreadPauses.giveWay();
        return tail;
    }

    private void awaitGrant(long previous) {
        grants++;
        int round = 0;
        while (granted.fetch() != grants) {
            round = waiter.idle(round, Waiter.Wait.ANY_PE);
            if (waiter.asksWhy()) {
                waiter.waitsFor("the lock, behind PE " + (previous - 1), Waiter.Awaited.OTHER);
            }
        }
        waiter.done(round);
    }

    private void countFailedTry(long holder) {
        long nowNs = System.nanoTime();
        if (nowNs - lastFailedTryNs > MAX_PAUSE_NS) {
            firstFailedTryNs = nowNs;
            if (++pausedFailedTries == PAUSED_TRIES_BEFORE_WARNING) {
                System.err.println("jshmem: PE " + (me - 1) + " keeps trying a lock that PE " + (holder - 1)
                        + " held when it finalized; it will never be free");
            }
        } else if (nowNs - firstFailedTryNs > MAX_RETRY_NS) {
            throw abandoned(holder, me);
        }
        lastFailedTryNs = nowNs;
    }

    private RuntimeException abandoned(long holder, long requester) {
        return words.block.shmem.core.fail("PE " + (holder - 1) + " finalized while it held a lock that PE "
                + (requester - 1) + " waits for; unlock it first, in a finally block");
    }

    private void awaitLocalOwnership() {
        localWaiters.lock();
        try {
            waiter.await(() -> owner.compareAndSet(null, Thread.currentThread()));
        } finally {
            localWaiters.unlock();
        }
    }

    private void checkNotHeld() {
        words.block.checkLive();
        if (owner.get() == Thread.currentThread()) {
            throw new IllegalStateException(
                    "this thread of PE " + (me - 1) + " already holds the lock, which is not reentrant");
        }
    }
}
