package io.jshmem.runtime.collective;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;
import org.jspecify.annotations.Nullable;

/** Something that watches a PE's calls. */
public interface Observer {
    /** A collective for the observers of a team's members. */
    interface Conference {
        /** Returns two words from every member, in member order. */
        long[] gather(long first, long second);
    }

    /** Runs before each collective. Only one that waits for the other members has a conference. */
    void before(TeamCore team, Call call, @Nullable Conference conference);

    ContextCore wrap(TeamCore team, ContextCore context);
}
