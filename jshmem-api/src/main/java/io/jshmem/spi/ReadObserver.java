package io.jshmem.spi;

/** Observes the program's reads through the API, and throws for one that races with an incomplete write. */
public interface ReadObserver {
    /** {@code memory} is this PE's heap, another segment or a primitive array. */
    void onRead(Object memory, long offset, long bytes);

    /** A wait or a test on this part of the heap has succeeded. */
    void onFlag(long offset, long bytes);
}
