package io.jshmem.runtime.message;

import static io.jshmem.spi.Letter.ANY;

import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches arrivals with receives, both in order and in constant time, apart for each channel. A receive waits in the one
 * queue of its sender and tag, either of which may be "any"; an early arrival waits in all four queues that match it.
 */
final class Mailboxes {
    /** A collector's place in the table. */
    private static final class Subscription {
        final Queues.Entry<Subscription> entry = new Queues.Entry<>(this);
        final Collector collector;

        Subscription(Collector collector) {
            this.collector = collector;
        }
    }

    private static final int MOST_SPARE_ARRIVALS = 256;
    private static final Collector DISCARD = (_, _, _, _, _) -> {};

    private final Queues<Receive> posted = new Queues<>();
    private final Queues<Arrival> early = new Queues<>();
    private final Queues<Subscription> collectors = new Queues<>();
    private final ArrayDeque<Arrival> spare = new ArrayDeque<>();
    private long posts;

    void post(long channel, Receive receive) {
        Arrival arrival = early.first(channel, receive.pe, receive.tag);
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
    boolean withdraw(Receive receive) {
        if (receive.number == 0) {
            return false;
        }
        receive.number = 0;
        posted.remove(receive.entry);
        return true;
    }

    Arrival newArrival() {
        Arrival arrival = spare.pollLast();
        return arrival != null ? arrival : new Arrival(this);
    }

    void recycle(Arrival arrival) {
        if (spare.size() < MOST_SPARE_ARRIVALS) {
            spare.add(arrival);
        }
    }

    void arrive(long channel, Arrival arrival) {
        Collector collector = collector(channel);
        Receive receive = collector == null ? oldestReceive(channel, arrival.pe, arrival.tag) : null;
        if (collector != null) {
            arrival.handTo(collector);
        } else if (receive != null) {
            withdraw(receive);
            arrival.match(receive);
        } else {
            for (int i = 0; i < Arrival.QUEUES; i++) {
                early.add(arrival.entry(i), channel, i % 2 == 0 ? arrival.pe : ANY, i < 2 ? arrival.tag : ANY);
            }
        }
    }

    /** Tells whether anything here waits for such a message. */
    boolean expects(long channel, int pe, int tag) {
        return collector(channel) != null || oldestReceive(channel, pe, tag) != null;
    }

    boolean hasRoom(long channel) {
        Collector collector = collector(channel);
        return collector == null || collector.hasRoom();
    }

    /** Gives a channel's messages to a collector, starting with those that have come. */
    void collect(long channel, Collector collector) {
        collectors.add(new Subscription(collector).entry, channel, ANY, ANY);
        for (Arrival arrival; (arrival = early.first(channel, ANY, ANY)) != null; ) {
            claim(arrival);
            arrival.handTo(collector);
        }
    }

    void stopCollecting(long channel) {
        Subscription subscription = collectors.first(channel, ANY, ANY);
        if (subscription != null) {
            collectors.remove(subscription.entry);
        }
    }

    /** Returns the oldest arrival that no receive has matched. */
    @Nullable
    Arrival unclaimed(long channel, int pe, int tag) {
        return early.first(channel, pe, tag);
    }

    /** Fails the receives that still wait. Other PEs count on those of exchanges, so these go only with {@code all}. */
    void abandon(String ending, boolean all) {
        for (Receive receive : posted.all()) {
            if (all || receive.channel % Exchange.CHANNELS == 0) {
                withdraw(receive);
                receive.fail("the messenger was " + ending + " before " + receive + " came");
            }
        }
    }

    /** Returns the arrivals that nobody took. */
    List<Arrival> leftovers() {
        return early.all().stream().distinct().toList();
    }

    private @Nullable Collector collector(long channel) {
        Subscription subscription = collectors.first(channel, ANY, ANY);
        return subscription != null ? subscription.collector : channel < 0 ? DISCARD : null;
    }

    private void claim(Arrival arrival) {
        for (int i = 0; i < Arrival.QUEUES; i++) {
            early.remove(arrival.entry(i));
        }
    }

    private @Nullable Receive oldestReceive(long channel, int pe, int tag) {
        return older(
                older(posted.first(channel, pe, tag), posted.first(channel, ANY, tag)),
                older(posted.first(channel, pe, ANY), posted.first(channel, ANY, ANY)));
    }

    private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
        return one == null || (other != null && other.number < one.number) ? other : one;
    }
}
