package io.jshmem.exchange;

import io.jshmem.Pending;
import java.time.Duration;

/**
 * An operation in flight. Its buffers must not be read or written until it is complete. Each method also advances every
 * other operation of the same {@link Messenger}, and throws the operation's exception if it has failed.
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
     * @throws io.jshmem.ShmemTimeoutException if the limit passes first; the operation stays in flight
     */
    @Override
    T await(Duration limit);

    /**
     * Cancels a receive that no message has matched yet, or a send of which no data has been sent. The other methods
     * then throw {@link java.util.concurrent.CancellationException}. An exchange, scatter or gather cannot be
     * cancelled.
     *
     * @return true if the operation is cancelled; otherwise it continues, or is complete
     */
    default boolean cancel() {
        return false;
    }
}
