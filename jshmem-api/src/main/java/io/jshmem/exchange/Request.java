package io.jshmem.exchange;

import java.time.Duration;

/**
 * An operation in flight. Its buffers must be left alone until it is complete. Each method also advances every other
 * operation of the same {@link Messenger}, and throws what the operation failed with.
 *
 * @param <T> the result
 */
public interface Request<T> {
    /** Makes progress without waiting, and tells whether the operation is complete. */
    boolean test();

    /** Waits until the operation is complete, and returns its result. It may be called again. */
    T await();

    /**
     * As {@link #await()}, with a time limit.
     *
     * @throws io.jshmem.ShmemTimeoutException at the limit; the operation stays in flight
     */
    T await(Duration limit);
}
