package io.jshmem;

import org.jspecify.annotations.Nullable;

/**
 * The code that every PE runs, with a result.
 *
 * @param <T> the result
 */
@FunctionalInterface
public interface ShmemFunction<T extends @Nullable Object> {
    /**
     * Runs on one PE. The result must not need the symmetric heap, which is gone when the job has ended.
     *
     * @throws Exception to abort the job
     */
    T call(Shmem shmem) throws Exception;
}
