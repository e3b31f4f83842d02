package io.jshmem.runtime.debug;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.TeamCore;

/** Something that watches a PE's calls. */
public interface Observer {
    /** Runs before each collective, and may use the team itself. */
    void before(TeamCore team, Collective call);

    ContextCore wrap(TeamCore team, ContextCore context);

    /** Returns a team whose collectives, contexts and children are watched. */
    default TeamCore observe(TeamCore team) {
        return new ObservedTeam(team, this);
    }
}
