package io.jshmem.spi;

import io.jshmem.exchange.Request;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A team on this PE. Every method that creates something is collective, except {@link #createContext}. */
public interface TeamCore {
    int myPe();

    int nPes();

    int worldPe(int pe);

    /** Returns a world PE's number in this team, or -1. */
    int teamPe(int worldPe);

    ContextCore createContext();

    void sync();

    /** Starts a quiet of a context, followed by a sync. */
    Request<?> startBarrier(ContextCore quieted);

    SymmetricCore symmetric();

    ValueCore values();

    /** Makes an aggregator whose items have one word or two. */
    AggregatorCore aggregateWords(String format, int words, AggregatorCore.WordHandler handler);

    AggregatorCore aggregateBytes(String format, AggregatorCore.ByteHandler handler);

    /** Makes remote calls. {@code failures} makes the exception for a PE and the stack trace of its function. */
    <Q, R> RpcCore<Q, R> remoteCalls(
            Marshal<Q> requests,
            Marshal<R> replies,
            Function<Q, R> function,
            BiFunction<Integer, String, RuntimeException> failures);

    /** Makes a messenger. This must be the world team. */
    MessengerCore createMessenger(long stagingBytes);

    /** Returns two words from every member, in member order. */
    long[] gatherForSplit(long first, long second);

    /**
     * Makes teams from this one. Each PE names the members of the team that it joins, by their numbers here, or none.
     *
     * @param arguments up to three numbers that must be equal on every PE
     */
    @Nullable
    TeamCore split(int[] members, int... arguments);

    void destroy();

    /** Destroys the team in the background, without blocking. */
    void close();
}
