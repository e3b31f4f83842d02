package io.jshmem.runtime.team;

/** Observes the allocation and freeing of symmetric memory. */
public interface HeapObserver {
    /** Runs when every PE has entered a call that allocates, and before any memory is handed out. */
    void beforeReuse();

    void onAllocate(long offset, long bytes);

    /** Runs when every PE has entered the call that frees, and before any leaves it. */
    void onFree(long offset, long bytes);
}
