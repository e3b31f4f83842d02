package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ItemCursor;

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

    private LongPairAggregator() {}

    /** Makes an aggregator on every member. Collective on the team. */
    public static LongPairAggregator create(Team team, Handler handler) {
        requireNonNull(handler);
        LongPairAggregator aggregator = new LongPairAggregator();
        aggregator.start(ApiAccess.API
                .team(team)
                .aggregateWords(
                        "pairs of longs", 2, (words, cursor) -> aggregator.handleItems(handler, words, cursor)));
        return aggregator;
    }

    /**
     * Adds an item for {@code pe}. It allocates nothing. While too much has yet to leave, it waits, and runs handlers.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public void push(long first, long second, int pe) {
        pushWords(2, first, second, pe);
    }

    private void handleItems(Handler handler, long[] words, ItemCursor cursor) {
        int next = cursor.position;
        try {
            while (next < cursor.end) {
                handler.handle(this, words[next++], words[next++]);
            }
        } finally {
            cursor.position = next;
        }
    }
}
