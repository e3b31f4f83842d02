package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.Codec;
import io.jshmem.Pending;
import io.jshmem.Team;
import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.RpcCore;
import java.util.function.Function;

/**
 * Calls a function on other PEs. The function is a handler, under the rules of {@linkplain io.jshmem.aggregate this
 * package}: a PE answers only while it is in one of the calls named there.
 *
 * <pre>{@code
 * try (var lookup = Rpc.create(team, Codec.STRING, Codec.LONG, key -> table.getOrDefault(key, 0L))) {
 *     long count = lookup.call("whale", owner).await();
 *     lookup.drain();
 * }
 * }</pre>
 *
 * @param <Q> the type of the requests
 * @param <R> the type of the replies
 */
public final class Rpc<Q, R> extends AbstractAggregator {

    private final RpcCore<Q, R> calls;

    private Rpc(RpcCore<Q, R> calls) {
        this.calls = calls;
        start(calls.aggregator());
    }

    /** Offers a function on every member. Collective on the team. The function must not return null. */
    public static <Q, R> Rpc<Q, R> create(
            Team team, Codec<Q> requestCodec, Codec<R> replyCodec, Function<? super Q, ? extends R> function) {
        requireNonNull(function);
        return new Rpc<>(ApiAccess.API
                .team(team)
                .<Q, R>remoteCalls(
                        ApiAccess.API.marshal(requestCodec),
                        ApiAccess.API.marshal(replyCodec),
                        function::apply,
                        RemoteCallException::new));
    }

    /**
     * Adds a call of the function on {@code pe}. Calls gather until this PE tests or awaits one, or runs handlers otherwise.
     * If the function throws, the result throws {@link RemoteCallException}. A request or reply takes less than 1 GiB.
     *
     * @throws IllegalArgumentException if {@code pe} is not a member
     */
    public Pending<R> call(Q request, int pe) {
        return calls.call(request, pe);
    }
}
