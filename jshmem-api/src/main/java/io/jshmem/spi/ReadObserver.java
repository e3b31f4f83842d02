package io.jshmem.spi;

/** Hears what the program has just read through the API, to find reads that come too early. It throws if this is one. */
public interface ReadObserver {
    /** {@code memory} is this PE's heap, another segment or a primitive array. */
    void onRead(Object memory, long offset, long bytes);

    /** A wait or a test on this part of the heap has succeeded. */
    void onFlag(long offset, long bytes);
}
