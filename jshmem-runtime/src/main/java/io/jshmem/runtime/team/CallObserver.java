package io.jshmem.runtime.team;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;
import org.jspecify.annotations.Nullable;

/** Observes a PE's collectives and contexts, for the setting {@code check}. */
public interface CallObserver {
    /** Lets the observers on a team's members exchange values. */
    interface Exchange {
        /** Returns two words from every member, in member order. */
        long[] gather(long first, long second);
    }

    /** Runs before each collective. Only a collective that waits for the other members passes an exchange. */
    void before(TeamCore team, CollectiveCall call, @Nullable Exchange exchange);

    /** Runs on the thread of a nonblocking barrier, between its quiet and its sync. */
    default void beforeNonblockingSync() {}

    /** Runs for each new context. One that is not {@code forProgram} carries the library's messages. */
    ContextCore wrap(TeamCore team, ContextCore context, boolean forProgram);
}
