package io.jshmem.spi;

import io.jshmem.Region;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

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
    /** Which PEs can satisfy a wait. */
    enum Wait {
        ANY_PE,
        /** Only a PE that shares memory with this one, so the wait does not poll the network. */
        NEARBY
    }

    /** What a thread waits for, as far as that decides whether collectives must run handlers. */
    enum Awaited {
        /** The other members of a collective. */
        COLLECTIVE,
        /** Another PE's handlers, to answer a remote call or to make room for items. */
        HANDLERS,
        OTHER
    }

    /**
     * Makes network progress, then spins, yields or parks. Returns the next round, above 0. Throws if the job has
     * ended.
     */
    int idle(int round, Wait wait);

    /** Ends a wait, given its last round; 0 means that it never idled. */
    void done(int round);

    /** Waits until a condition holds. A hot path writes the loop out instead, since a capturing lambda may be allocated. */
    default void await(BooleanSupplier condition) {
        int round = 0;
        while (!condition.getAsBoolean()) {
            round = idle(round, Wait.ANY_PE);
        }
        done(round);
    }

    /** Names the calling thread's waits in a profile, until the result is closed. Returns null while nothing records. */
    default @Nullable Region enter(CallKind kind, int worldPe) {
        return null;
    }

    /** Makes network progress once, for a test that failed. Throws if the job has ended. */
    void poll();

    /** Tells whether the calling thread has waited for so long that it should call {@link #waitsFor}. */
    default boolean asksWhy() {
        return false;
    }

    /** Says what the calling thread waits for, as a phrase that completes "waits for". */
    default void waitsFor(String what, Awaited kind) {}

    /** Returns how often the job has been found at a standstill, in which every PE waits and nothing moves. */
    default long standstills() {
        return 0;
    }

    /** Tells whether the job is at a standstill that only handlers can end, so that collectives must run them. */
    default boolean needsHandlers() {
        return false;
    }

    /** Reads the clock by which a wait decides that it has lasted long. */
    default long nanoTime() {
        return System.nanoTime();
    }
}
