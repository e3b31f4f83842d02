package io.jshmem.runtime.team;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;
import org.jspecify.annotations.Nullable;

/** Something that watches a PE's calls. */
public interface CallObserver {
    /** A collective for the observers of a team's members. */
    interface Conference {
        /** Returns two words from every member, in member order. */
        long[] gather(long first, long second);
    }

    /** Runs before each collective. Only one that waits for the other members has a conference. */
    void before(TeamCore team, CollectiveCall call, @Nullable Conference conference);

    /** Runs in the background, between the quiet of a nonblocking barrier and its sync. */
    default void beforeBackgroundSync() {}

    /** Runs for each new context. One that is not {@code ofProgram} carries the library's messages. */
    ContextCore wrap(TeamCore team, ContextCore context, boolean ofProgram);
}
