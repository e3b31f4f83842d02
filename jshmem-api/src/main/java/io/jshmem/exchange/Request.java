package io.jshmem.exchange;

import io.jshmem.Pending;
import java.time.Duration;

/**
 * An operation in flight. Its buffers must be left alone until it is complete. Each method also advances every other
 * operation of the same {@link Messenger}, and throws what the operation failed with.
 *
 * @param <T> the result
 */
public interface Request<T> extends Pending<T> {
    /** Makes progress without waiting, and tells whether the operation is complete. */
    @Override
    boolean test();

    /** Waits until the operation is complete, and returns its result. It may be called again. */
    @Override
    T await();

    /**
     * As {@link #await()}, with a time limit.
     *
     * @throws io.jshmem.ShmemTimeoutException at the limit; the operation stays in flight
     */
    @Override
    T await(Duration limit);

    /**
     * Withdraws a receive that no message has matched yet, or a send of which nothing has left. The other methods then throw
     * {@link java.util.concurrent.CancellationException}. An exchange, scatter or gather cannot be withdrawn.
     *
     * @return true if the operation is withdrawn; otherwise it goes on, or is complete
     */
    default boolean cancel() {
        return false;
    }
}
