package io.jshmem;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking operation. Its buffers must not be read or written until it is complete. Any thread may call these
 * methods, any number of times, and each throws the operation's exception if it has failed.
 *
 * @param <T> the result
 */
public interface Pending<T extends @Nullable Object> {
    /** Tells whether the operation is complete. It does not block. */
    boolean test();

    /** Waits until the operation is complete, and returns its result. */
    T await();

    /**
     * As {@link #await()}, with a time limit.
     *
     * @throws ShmemTimeoutException if the limit passes first; the operation continues
     */
    T await(Duration limit);
}
