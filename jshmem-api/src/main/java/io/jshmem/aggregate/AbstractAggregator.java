package io.jshmem.aggregate;

import io.jshmem.spi.AggregatorCore;

/** What the aggregators and {@link Rpc} have in common. For an {@code Rpc}, the items are its calls and their replies. */
public abstract sealed class AbstractAggregator implements AutoCloseable
        permits Aggregator, LongAggregator, LongPairAggregator, Rpc {
    AbstractAggregator() {}

    abstract AggregatorCore core();

    /** Sends the items that are buffered and handles those that have arrived, without waiting. */
    public void progress() {
        core().progress();
    }

    /** Returns when every member's items have been handled. Collective on the team. More items may follow. */
    public void drain() {
        core().drain();
    }

    /**
     * Stops sending and handling on this PE, and waits for no other. A second call does nothing. If this loses any item, the job
     * fails at finalize.
     */
    @Override
    public void close() {
        core().close();
    }

    /** As {@link #close}, for a program that means to abandon the items that are still in flight. Every member must call it. */
    public void discard() {
        core().discard();
    }
}
