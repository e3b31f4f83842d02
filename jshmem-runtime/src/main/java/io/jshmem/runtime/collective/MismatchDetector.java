package io.jshmem.runtime.collective;

import io.jshmem.spi.Waiter;

/** Finds out whether a collective waits because the members of its team have made different calls. */
public interface MismatchDetector {
    /** The size of the history of calls at the start of each team's area, which other members read. */
    int HISTORY_BYTES = 99 * Long.BYTES;

    /** Compares this PE's calls with those of its partners, and aborts the job if they differ. */
    void compare();

    /** Aborts the job because a message came with another stamp, and returns the exception to throw. */
    RuntimeException mismatch();

    /** Tells the waiter which collective the calling thread waits in, for stall reports. */
    void explainTo(Waiter waiter);
}
