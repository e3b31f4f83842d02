package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Team;
import io.jshmem.spi.AggregatorCore;
import io.jshmem.spi.ApiAccess;

/**
 * Carries pairs of longs, such as an index and a value, to a handler on other PEs, by the rules of
 * {@linkplain io.jshmem.aggregate this package}.
 */
public final class LongPairAggregator extends AbstractAggregator {
    /**
     * Takes the items that come to this PE.
     */
    @FunctionalInterface
    public interface Handler {
        /** Handles one item. It may push more through {@code self}. */
        void handle(LongPairAggregator self, long first, long second);
    }

    private final AggregatorCore core;

    private LongPairAggregator(Team team, Handler handler) {
        this.core = ApiAccess.API.team(team).aggregateWords(2, (first, second) -> handler.handle(this, first, second));
    }

    /** Makes an aggregator on every member. Collective on the team. */
    public static LongPairAggregator create(Team team, Handler handler) {
        LongPairAggregator aggregator = new LongPairAggregator(team, requireNonNull(handler));
        aggregator.core.start();
        return aggregator;
    }

    /**
     * Adds an item for {@code pe}. It allocates nothing. While too much has yet to leave, it waits, and runs handlers.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public void push(long first, long second, int pe) {
        core.push(first, second, pe);
    }

    @Override
    AggregatorCore core() {
        return core;
    }
}
