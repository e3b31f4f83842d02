package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ItemCursor;

/**
 * Carries longs to a handler on other PEs, by the rules of {@linkplain io.jshmem.aggregate this package}.
 *
 * <pre>{@code
 * try (var counts = LongAggregator.create(team, (self, bin) -> bins[(int) bin]++)) {
 *     for (long key : keys) counts.push(key / n, (int) (key % n));
 *     counts.drain();
 * }
 * }</pre>
 */
public final class LongAggregator extends AbstractAggregator {
    /**
     * Takes the items that come to this PE.
     */
    @FunctionalInterface
    public interface Handler {
        /** Handles one item. It may push more through {@code self}. */
        void handle(LongAggregator self, long item);
    }

    private LongAggregator() {}

    /** Makes an aggregator on every member. Collective on the team. */
    public static LongAggregator create(Team team, Handler handler) {
        requireNonNull(handler);
        LongAggregator aggregator = new LongAggregator();
        aggregator.start(ApiAccess.API
                .team(team)
                .aggregateWords("longs", 1, (words, cursor) -> aggregator.handleItems(handler, words, cursor)));
        return aggregator;
    }

    /**
     * Adds an item for {@code pe}. It allocates nothing. While too much has yet to leave, it waits, and runs handlers.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public void push(long item, int pe) {
        pushWords(1, item, 0, pe);
    }

    private void handleItems(Handler handler, long[] words, ItemCursor cursor) {
        int next = cursor.position;
        try {
            while (next < cursor.end) {
                handler.handle(this, words[next++]);
            }
        } finally {
            cursor.position = next;
        }
    }
}
