package io.jshmem.runtime.core;

import io.jshmem.Region;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.Waiter.Wait;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Implements testing and waiting for all nonblocking operations. A subclass's {@code toString} says what is waited for.
 */
public abstract class PendingOperation<T> implements Request<T> {
    private static final long NO_LIMIT = Long.MAX_VALUE;

    private final PeerTable peers;
    /** A virtual thread that sleeps until this operation completes. */
    private volatile @Nullable Thread sleeper;

    protected PendingOperation(PeerTable peers) {
        this.peers = peers;
    }

    /** Does what can be done without waiting, and tells whether the operation is complete. */
    protected abstract boolean advance();

    /** Returns the result of an operation that is complete, or throws its failure. */
    protected abstract T result();

    /** As {@link #advance}, for a thread that will wait however long it takes, and so may do the work itself. */
    protected boolean help() {
        return advance();
    }

    /**
     * Tells whether the operation is incomplete, any thread can complete it, and that thread will then call {@link #wakeWaiter}. The
     * completion must be a volatile write.
     */
    protected boolean awaitsWakeUp() {
        return false;
    }

    protected final void wakeWaiter() {
        Thread thread = sleeper;
        if (thread != null) {
            LockSupport.unpark(thread);
        }
    }

    /** Runs when a test has found the operation incomplete. */
    protected void afterFailedTest() {}

    /** Runs before a thread starts to wait, and may refuse that. */
    protected void beforeWaiting() {}

    /** Returns the name that a wait for this operation has in a profile. */
    protected abstract CallKind kind();

    /** Returns the world PE that a wait for this operation is for, if there is just one. */
    protected int target() {
        return Probes.NO_PE;
    }

    protected Waiter.Awaited awaited() {
        return Waiter.Awaited.OTHER;
    }

    @Override
    public final boolean test() {
        if (!advance()) {
            peers.waiter.poll();
            afterFailedTest();
            return false;
        }
        result();
        return true;
    }

    @Override
    public final T await() {
        finish(true);
        return result();
    }

    @Override
    public final T await(Duration limit) {
        if (!advance() && !waitFor(true, Math.clamp(TimeUnit.NANOSECONDS.convert(limit), 0, NO_LIMIT - 1))) {
            peers.waiter.poll();
            throw new ShmemTimeoutException("PE " + peers.myPe + " waited " + limit + " for " + this);
        }
        return result();
    }

    /** Waits until the operation is complete. A wait that is {@code serving} runs the PE's handlers. */
    public final void finish(boolean serving) {
        if (!help()) {
            waitFor(serving, NO_LIMIT);
        }
    }

    /** Tells whether the operation has completed within the limit. */
    private boolean waitFor(boolean serving, long limitNs) {
        beforeWaiting();
        ProgressEngine waiter = peers.waiter;
        PollingTurn turn = Thread.currentThread().isVirtual() && !waiter.isInHandler() && awaitsWakeUp()
                ? waiter.turn(serving)
                : null;
        long startNs = limitNs == NO_LIMIT ? 0 : System.nanoTime();
        boolean complete = false;
        int round = 0;
        try (Region _ = waiter.enter(kind(), target())) {
            for (long leftNs = limitNs; !complete && leftNs > 0; ) {
                if (turn != null && round > 0 && !turn.tryTake()) {
                    sleep(Math.min(leftNs, turn.sleepNs()));
                }
                round = serving ? waiter.serveOrIdle(round, Wait.ANY_PE, false) : waiter.idle(round, Wait.ANY_PE);
                explain(waiter);
                complete = limitNs == NO_LIMIT ? help() : advance();
                leftNs = limitNs == NO_LIMIT ? NO_LIMIT : limitNs - (System.nanoTime() - startNs);
            }
        } finally {
            if (turn != null) {
                turn.leave();
            }
        }
        waiter.done(round);
        return complete;
    }

    /** Parks until this operation completes or the turn to poll comes. It does not if another thread sleeps on it already. */
    private void sleep(long limitNs) {
        synchronized (this) {
            if (sleeper != null) {
                return;
            }
            sleeper = Thread.currentThread();
        }
        if (awaitsWakeUp()) {
            ThreadPauses.park(limitNs);
        }
        sleeper = null;
    }

    private void explain(Waiter waiter) {
        if (waiter.asksWhy()) {
            waiter.waitsFor(toString(), awaited());
        }
    }
}
