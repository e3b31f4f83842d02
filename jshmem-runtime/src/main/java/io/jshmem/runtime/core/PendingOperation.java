package io.jshmem.runtime.core;

import io.jshmem.ShmemTimeoutException;
import io.jshmem.exchange.Request;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.Waiter.Wait;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Implements testing and waiting for all nonblocking operations. A subclass's {@code toString} says what is waited for.
 */
public abstract class PendingOperation<T> implements Request<T> {
    private final PeerTable peers;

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

    /** Runs before a thread starts to wait, and throws if waiting is not allowed. */
    protected void beforeWaiting() {}

    protected Waiter.Awaited awaited() {
        return Waiter.Awaited.OTHER;
    }

    @Override
    public final boolean test() {
        if (!advance()) {
            peers.waiter().poll();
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
        ProgressEngine waiter = peers.waiter();
        long start = System.nanoTime();
        long limitNs = TimeUnit.NANOSECONDS.convert(limit);
        int round = 0;
        boolean complete = advance();
        if (!complete) {
            beforeWaiting();
        }
        for (; !complete && System.nanoTime() - start < limitNs; complete = advance()) {
            round = waiter.serveOrIdle(round, Wait.ANY_PE, false);
            explain(waiter);
        }
        waiter.done(round);
        if (!complete) {
            waiter.poll();
            throw new ShmemTimeoutException("PE " + peers.myPe() + " waited " + limit + " for " + this);
        }
        return result();
    }

    /** Waits until the operation is complete. A wait that is {@code serving} runs the PE's handlers. */
    public final void finish(boolean serving) {
        if (help()) {
            return;
        }
        beforeWaiting();
        ProgressEngine waiter = peers.waiter();
        int round = 0;
        do {
            round = serving ? waiter.serveOrIdle(round, Wait.ANY_PE, false) : waiter.idle(round, Wait.ANY_PE);
            explain(waiter);
        } while (!help());
        waiter.done(round);
    }

    private void explain(Waiter waiter) {
        if (waiter.asksWhy()) {
            waiter.waitsFor(toString(), awaited());
        }
    }
}
