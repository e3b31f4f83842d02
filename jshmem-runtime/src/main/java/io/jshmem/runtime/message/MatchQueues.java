package io.jshmem.runtime.message;

import static io.jshmem.spi.MessageDescriptor.ANY;

import io.jshmem.runtime.core.ObjectPool;
import io.jshmem.runtime.core.ProgressEngine;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches arrivals with receives, both in order and in constant time, apart for each channel. A receive waits in the one
 * queue of its sender and tag, either of which may be "any"; an unexpected message waits in all four queues that match it.
 */
final class MatchQueues {
    /** A consumer's place in the table. */
    private static final class Subscription {
        final TagQueues.Entry<Subscription> entry = new TagQueues.Entry<>(this);
        final ChannelConsumer consumer;

        Subscription(ChannelConsumer consumer) {
            this.consumer = consumer;
        }
    }

    private static final int MAX_SPARE_ARRIVALS = 256;

    /** What an unexpected message takes beside its data. */
    private static final int OVERHEAD_BYTES = 320;

    private static final ChannelConsumer DISCARD = (_, _, _, _, _) -> {};

    private final TagQueues<ReceiveOperation> posted = new TagQueues<>();
    private final TagQueues<IncomingMessage> unexpected = new TagQueues<>();
    private final TagQueues<Subscription> consumers = new TagQueues<>();
    private final ObjectPool<IncomingMessage> spare =
            new ObjectPool<>(() -> new IncomingMessage(this), MAX_SPARE_ARRIVALS);
    private final BufferLimit limit;

    /** What the unexpected messages take of the Java heap: for each sender, and in all. */
    private final long[] unexpectedBytesFrom;

    private long unexpectedBytes;
    private long posts;
    private boolean droppingExcess;

    /** The program's messages that have met their receive or exchange, and those that were dropped. */
    long received;

    long dropped;

    MatchQueues(ProgressEngine waiter, int nPes) {
        this.limit = new BufferLimit(waiter);
        this.unexpectedBytesFrom = new long[nPes];
    }

    /** Tells the channels of the program's messages from those of the library's own. */
    static boolean isOfProgram(long channel) {
        return channel >= 0 && channel % SparseExchange.CHANNELS != SparseExchange.BARRIER;
    }

    void post(long channel, ReceiveOperation receive) {
        IncomingMessage arrival = unexpected.first(channel, receive.pe, receive.tag);
        if (arrival != null) {
            claim(arrival);
            arrival.match(receive);
        } else {
            receive.number = ++posts;
            receive.channel = channel;
            posted.add(receive.entry, channel, receive.pe, receive.tag);
        }
    }

    /** Takes back a receive, and tells whether it still waited for a message. */
    boolean withdraw(ReceiveOperation receive) {
        if (receive.number == 0) {
            return false;
        }
        receive.number = 0;
        posted.remove(receive.entry);
        return true;
    }

    IncomingMessage newArrival() {
        return spare.take();
    }

    void recycle(IncomingMessage arrival) {
        spare.give(arrival);
    }

    void arrive(long channel, IncomingMessage arrival) {
        arrival.channel = channel;
        onResumed(arrival.pe);
        ChannelConsumer consumer = consumer(channel);
        ReceiveOperation receive = consumer == null ? oldestReceive(channel, arrival.pe, arrival.tag) : null;
        if (consumer != null) {
            arrival.handTo(consumer);
        } else if (receive != null) {
            withdraw(receive);
            arrival.match(receive);
        } else if (droppingExcess && isOfProgram(channel) && unexpectedBytes + arrival.bytes > limit.bytes()) {
            dropped++;
            arrival.drop();
        } else {
            unexpectedBytes += arrival.bytes + OVERHEAD_BYTES;
            unexpectedBytesFrom[arrival.pe] += arrival.bytes + OVERHEAD_BYTES;
            for (int i = 0; i < IncomingMessage.QUEUES; i++) {
                unexpected.add(arrival.entry(i), channel, i % 2 == 0 ? arrival.pe : ANY, i < 2 ? arrival.tag : ANY);
            }
        }
    }

    /** Tells whether nothing here waits for such a message yet, but a receive may still be posted. */
    boolean isEarly(long channel, int pe, int tag) {
        return !droppingExcess && consumer(channel) == null && oldestReceive(channel, pe, tag) == null;
    }

    /**
     * Tells whether a message may come in. If not, it holds up all that its sender has sent after it. Each sender has a
     * share of the limit to itself, so one that floods does not hold up the others.
     */
    boolean hasRoom(long channel, int pe, int tag, long bytes) {
        ChannelConsumer consumer = consumer(channel);
        if (consumer != null) {
            return consumer.hasRoom(pe);
        }
        long cost = bytes + OVERHEAD_BYTES;
        return unexpectedBytes + cost <= limit.bytes()
                || unexpectedBytesFrom[pe] + cost <= limit.bytes() / unexpectedBytesFrom.length
                || droppingExcess
                || oldestReceive(channel, pe, tag) != null
                || limit.admits(pe, unexpectedBytes, cost);
    }

    void onResumed(int pe) {
        limit.onResumed(pe);
    }

    /** From now on no receive is to be expected, so a message past the limit is dropped instead of held back. */
    void dropExcess() {
        droppingExcess = true;
    }

    /** Gives a channel's messages to a consumer, starting with those that have come. */
    void collect(long channel, ChannelConsumer consumer) {
        consumers.add(new Subscription(consumer).entry, channel, ANY, ANY);
        for (IncomingMessage arrival; (arrival = unexpected.first(channel, ANY, ANY)) != null; ) {
            claim(arrival);
            arrival.handTo(consumer);
        }
    }

    void stopCollecting(long channel) {
        Subscription subscription = consumers.first(channel, ANY, ANY);
        if (subscription != null) {
            consumers.remove(subscription.entry);
        }
    }

    /** Returns the oldest arrival that no receive has matched. */
    @Nullable
    IncomingMessage unclaimed(long channel, int pe, int tag) {
        return unexpected.first(channel, pe, tag);
    }

    /** Fails the receives that still wait. Other PEs count on those of exchanges, so these go only with {@code all}. */
    void abandon(String ending, boolean all) {
        for (ReceiveOperation receive : posted.all()) {
            if (all || receive.channel % SparseExchange.CHANNELS == 0) {
                withdraw(receive);
                receive.fail("the messenger was " + ending + " before " + receive + " came");
            }
        }
    }

    /** Fails the receives that wait with a buffer in a block which is being freed. */
    void abandonInto(MemorySegment block) {
        for (ReceiveOperation receive : posted.all()) {
            if (MessageEngine.overlap(receive.buffer, block)) {
                withdraw(receive);
                receive.fail("the array that was to receive " + receive + " was freed before that came");
            }
        }
    }

    /** Returns the arrivals that nobody took. */
    List<IncomingMessage> leftovers() {
        return unexpected.all().stream().distinct().toList();
    }

    @Nullable
    ChannelConsumer consumer(long channel) {
        Subscription subscription = consumers.first(channel, ANY, ANY);
        return subscription != null ? subscription.consumer : channel < 0 ? DISCARD : null;
    }

    private void claim(IncomingMessage arrival) {
        unexpectedBytes -= arrival.bytes + OVERHEAD_BYTES;
        unexpectedBytesFrom[arrival.pe] -= arrival.bytes + OVERHEAD_BYTES;
        for (int i = 0; i < IncomingMessage.QUEUES; i++) {
            unexpected.remove(arrival.entry(i));
        }
    }

    private @Nullable ReceiveOperation oldestReceive(long channel, int pe, int tag) {
        return older(
                older(posted.first(channel, pe, tag), posted.first(channel, ANY, tag)),
                older(posted.first(channel, pe, ANY), posted.first(channel, ANY, ANY)));
    }

    private static @Nullable ReceiveOperation older(@Nullable ReceiveOperation one, @Nullable ReceiveOperation other) {
        return one == null || (other != null && other.number < one.number) ? other : one;
    }
}
