package io.jshmem.spi;

import java.time.Duration;

/** An operation in flight. Each method but {@link #cancel} throws what it failed with. */
public interface Task<T> {
    /** Makes progress without waiting, and tells whether the operation is complete. */
    boolean test();

    T await();

    /** At the limit it throws, and the operation stays in flight. */
    T await(Duration limit);

    /** Withdraws the operation if nothing has come of it yet, and tells whether it is withdrawn. */
    default boolean cancel() {
        return false;
    }
}
