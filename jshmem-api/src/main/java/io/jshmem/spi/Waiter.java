package io.jshmem.spi;

/**
 * The body of every wait loop:
 *
 * <pre>{@code
 * int round = 0;
 * while (!condition) round = waiter.idle(round, wait);
 * waiter.done(round);
 * }</pre>
 */
public interface Waiter {
    /** What can end a wait, which decides whether it can be part of a deadlock. */
    enum Wait {
        /** Only a write to this PE's heap. */
        BLOCKED,
        /** Only a write by a PE that shares memory with this one, so the wait leaves the network alone. */
        NEARBY,
        /** Also a deadline, or something that the runtime cannot see. */
        BOUNDED
    }

    /** What a wait is part of, which decides whether a deadlock ends the job. */
    enum Part {
        PROGRAM,
        COLLECTIVE,
        HEAP_CALL_OR_SPLIT,
        FINALIZE
    }

    /** Drives the network, then spins, yields or parks. Returns the next round, above 0. Throws if the job has ended. */
    int idle(int round, Wait wait);

    /** Ends a wait, given its last round; 0 means that it never idled. */
    void done(int round);

    /** Drives the network once, for a test that failed. Throws if the job has ended. */
    void poll();

    /** Tells whether the calling thread has waited for so long that it should call {@link #waitsFor}. */
    default boolean asksWhy() {
        return false;
    }

    /** Says what the calling thread waits for, in words that follow "for". */
    default void waitsFor(String what, Part part) {}

    /** Reads the clock by which a wait decides that it has lasted long. */
    default long nanoTime() {
        return System.nanoTime();
    }
}
