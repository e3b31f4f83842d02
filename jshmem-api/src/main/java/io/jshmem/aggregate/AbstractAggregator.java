package io.jshmem.aggregate;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.AggregatorCore;
import io.jshmem.spi.ItemCursor;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** What the aggregators and {@link Rpc} have in common. For an {@code Rpc}, the items are its calls and their replies. */
public abstract sealed class AbstractAggregator implements AutoCloseable
        permits Aggregator, LongAggregator, LongDoubleAggregator, LongPairAggregator, Rpc {
    private @Nullable AggregatorCore core;

    /** The core's producer buffer is repeated here, because each load on the way to it costs a push about a nanosecond. */
    private long[] buffer = {};

    private int sections;
    private @Nullable Thread producer;
    private ItemCursor cursor = new ItemCursor();

    AbstractAggregator() {}

    /** Connects this object to its core, on the thread that has created that, and lets the handler run. */
    final void start(AggregatorCore created) {
        core = created;
        buffer = created.producerBuffer();
        sections = buffer.length == 0 ? 0 : created.nPes();
        producer = Thread.currentThread();
        cursor = created.cursor();
        created.start();
    }

    final AggregatorCore core() {
        return requireNonNull(core);
    }

    /** Pushes an item of one word or two, as {@link AggregatorCore#producerBuffer} describes. */
    final void pushWords(int count, long first, long second, int pe) {
        long[] words = buffer;
        if (Thread.currentThread() == producer && pe >= 0 && pe < sections && words[2 * pe] < words[2 * pe + 1]) {
            int end = (int) words[2 * pe];
            words[end] = first;
            if (count == 2) {
                words[end + 1] = second;
            }
            VarHandle.storeStoreFence();
            words[2 * pe] = (long) end + count;
        } else {
            core().push(first, second, pe);
        }
    }

    /**
     * Returns the member that pushed the item, or made the call, that is being handled.
     *
     * @throws IllegalStateException unless the caller is this object's handler
     */
    public int sender() {
        ItemCursor current = cursor;
        if (current.thread != Thread.currentThread()) {
            throw new IllegalStateException(
                    "sender() tells who pushed the item that is being handled, so only the handler may call it");
        }
        return current.sender;
    }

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
