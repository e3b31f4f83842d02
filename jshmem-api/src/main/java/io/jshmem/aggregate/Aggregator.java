package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Codec;
import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.Marshal;

/**
 * Carries values to a handler on other PEs, by the rules of {@linkplain io.jshmem.aggregate this package}.
 *
 * @param <T> the type of the items
 */
public final class Aggregator<T> extends AbstractAggregator {
    /**
     * Takes the items that come to this PE.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    public interface Handler<T> {
        /** Handles one item. It may push more through {@code self}. */
        void handle(Aggregator<T> self, T item);
    }

    private final Marshal<T> marshal;

    private Aggregator(Marshal<T> marshal) {
        this.marshal = marshal;
    }

    /** Makes an aggregator on every member. Collective on the team. */
    public static <T> Aggregator<T> create(Team team, Codec<T> codec, Handler<T> handler) {
        requireNonNull(handler);
        Marshal<T> items = ApiAccess.API.marshal(codec);
        Aggregator<T> aggregator = new Aggregator<>(items);
        aggregator.start(ApiAccess.API
                .team(team)
                .aggregateBytes(
                        items.format(),
                        (_, bytes, length) -> handler.handle(aggregator, items.decode(bytes, 0, length))));
        return aggregator;
    }

    /**
     * Adds an item for {@code pe}. It is encoded on return, and takes at most 1 GiB. While too much has yet to leave, it waits, and runs handlers.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public void push(T item, int pe) {
        core().push(marshal.encode(item), pe);
    }
}
