package io.jshmem;

/**
 * What a new team is expected to need. A team can create any number of contexts, whatever this says.
 *
 * @param numContexts the contexts that the team will have at once
 */
public record TeamConfig(int numContexts) {
    /** The configuration of a team made without one. */
    public static final TeamConfig DEFAULT = new TeamConfig(0);

    /** Rejects a negative count. */
    public TeamConfig {
        if (numContexts < 0) {
            throw new IllegalArgumentException("numContexts is " + numContexts + ", but must be 0 or more");
        }
    }
}
