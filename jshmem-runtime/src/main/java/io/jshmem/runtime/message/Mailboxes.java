package io.jshmem.runtime.message;

import static io.jshmem.spi.Letter.ANY;

import io.jshmem.runtime.core.Progress;
import java.lang.foreign.MemorySegment;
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

    /** What an early arrival takes beside its data. */
    private static final int OVERHEAD_BYTES = 320;

    private static final Collector DISCARD = (_, _, _, _, _) -> {};

    private final Queues<Receive> posted = new Queues<>();
    private final Queues<Arrival> early = new Queues<>();
    private final Queues<Subscription> collectors = new Queues<>();
    private final ArrayDeque<Arrival> spare = new ArrayDeque<>();
    private final BufferLimit limit;

    /** What the early arrivals take of the Java heap: for each sender, and in all. */
    private final long[] earlyBytesFrom;

    private long earlyBytes;
    private long posts;
    private boolean droppingExcess;

    /** The program's messages that have met their receive or exchange, and those that were dropped. */
    long received;

    long dropped;

    Mailboxes(Progress waiter, int nPes) {
        this.limit = new BufferLimit(waiter);
        this.earlyBytesFrom = new long[nPes];
    }

    /** Tells the channels of the program's messages from those of the library's own. */
    static boolean isOfProgram(long channel) {
        return channel >= 0 && channel % Exchange.CHANNELS != Exchange.BARRIER;
    }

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
        arrival.channel = channel;
        onResumed(arrival.pe);
        Collector collector = collector(channel);
        Receive receive = collector == null ? oldestReceive(channel, arrival.pe, arrival.tag) : null;
        if (collector != null) {
            arrival.handTo(collector);
        } else if (receive != null) {
            withdraw(receive);
            arrival.match(receive);
        } else if (droppingExcess && isOfProgram(channel) && earlyBytes + arrival.bytes > limit.bytes()) {
            dropped++;
            arrival.drop();
        } else {
            earlyBytes += arrival.bytes + OVERHEAD_BYTES;
            earlyBytesFrom[arrival.pe] += arrival.bytes + OVERHEAD_BYTES;
            for (int i = 0; i < Arrival.QUEUES; i++) {
                early.add(arrival.entry(i), channel, i % 2 == 0 ? arrival.pe : ANY, i < 2 ? arrival.tag : ANY);
            }
        }
    }

    /** Tells whether anything here waits for such a message. */
    boolean expects(long channel, int pe, int tag) {
        return collector(channel) != null || oldestReceive(channel, pe, tag) != null;
    }

    /**
     * Tells whether a message may come in. If not, it holds up all that its sender has sent after it. Each sender has a
     * share of the limit to itself, so one that floods does not hold up the others.
     */
    boolean hasRoom(long channel, int pe, int tag, long bytes) {
        Collector collector = collector(channel);
        if (collector != null) {
            return collector.hasRoom(pe);
        }
        long cost = bytes + OVERHEAD_BYTES;
        return earlyBytes + cost <= limit.bytes()
                || earlyBytesFrom[pe] + cost <= limit.bytes() / earlyBytesFrom.length
                || droppingExcess
                || oldestReceive(channel, pe, tag) != null
                || limit.admits(pe, earlyBytes, cost);
    }

    void onResumed(int pe) {
        limit.onResumed(pe);
    }

    /** From now on no receive is to be expected, so a message past the limit is dropped instead of held back. */
    void dropExcess() {
        droppingExcess = true;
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

    /** Fails the receives that wait with a buffer in a block which is being freed. */
    void abandonInto(MemorySegment block) {
        for (Receive receive : posted.all()) {
            if (Post.overlap(receive.buffer, block)) {
                withdraw(receive);
                receive.fail("the array that was to receive " + receive + " was freed before that came");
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
        earlyBytes -= arrival.bytes + OVERHEAD_BYTES;
        earlyBytesFrom[arrival.pe] -= arrival.bytes + OVERHEAD_BYTES;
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
