package io.jshmem;

/** The code that every PE runs. */
@FunctionalInterface
public interface ShmemProgram {
    /**
     * Runs on one PE.
     *
     * @throws Exception to abort the job
     */
    void run(Shmem shmem) throws Exception;
}
