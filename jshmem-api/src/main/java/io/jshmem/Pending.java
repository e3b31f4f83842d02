package io.jshmem;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An operation that goes on while its caller does something else. Its buffers must be left alone until it is complete.
 * Any thread may call these methods, any number of times, and each throws what the operation failed with.
 *
 * @param <T> the result
 */
public interface Pending<T extends @Nullable Object> {
    /** Tells whether the operation is complete. It waits for nobody. */
    boolean test();

    /** Waits until the operation is complete, and returns its result. */
    T await();

    /**
     * As {@link #await()}, with a time limit.
     *
     * @throws ShmemTimeoutException at the limit; the operation goes on
     */
    T await(Duration limit);
}
