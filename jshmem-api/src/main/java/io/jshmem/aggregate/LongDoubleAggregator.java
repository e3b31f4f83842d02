package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ItemCursor;

/**
 * Carries a long and a double, such as an index and a weight, to a handler on other PEs, by the rules of
 * {@linkplain io.jshmem.aggregate this package}.
 */
public final class LongDoubleAggregator extends AbstractAggregator {
    /**
     * Takes the items that come to this PE.
     */
    @FunctionalInterface
    public interface Handler {
        /** Handles one item. It may push more through {@code self}. */
        void handle(LongDoubleAggregator self, long key, double value);
    }

    private LongDoubleAggregator() {}

    /** Makes an aggregator on every member. Collective on the team. */
    public static LongDoubleAggregator create(Team team, Handler handler) {
        requireNonNull(handler);
        LongDoubleAggregator aggregator = new LongDoubleAggregator();
        aggregator.start(ApiAccess.API
                .team(team)
                .aggregateWords(
                        "pairs of a long and a double",
                        2,
                        (words, cursor) -> aggregator.handleItems(handler, words, cursor)));
        return aggregator;
    }

    /**
     * Adds an item for {@code pe}. It allocates nothing. While too much has yet to leave, it waits, and runs handlers.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public void push(long key, double value, int pe) {
        pushWords(2, key, Double.doubleToRawLongBits(value), pe);
    }

    private void handleItems(Handler handler, long[] words, ItemCursor cursor) {
        int next = cursor.position;
        try {
            while (next < cursor.end) {
                handler.handle(this, words[next++], Double.longBitsToDouble(words[next++]));
            }
        } finally {
            cursor.position = next;
        }
    }
}
