package io.jshmem;

/** A named stretch of one thread's work, from {@link Shmem#region} to {@link #close}. */
public interface Region extends AutoCloseable {
    /** Ends the region, and any that are still open inside it. A second call, or one from another thread, does nothing. */
    @Override
    void close();
}
