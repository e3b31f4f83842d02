package io.jshmem.exchange;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Matches arrivals with receives, both in order, apart for each channel. A channel with nothing waiting costs nothing. */
final class Mailboxes {
    private final Map<Long, ArrayDeque<Receive>> posted = new HashMap<>();
    private final Map<Long, ArrayDeque<Arrival>> early = new HashMap<>();

    /** The channels of exchanges with unknown senders, each with the room left for its messages. */
    private final Map<Long, MemorySegment> collecting = new HashMap<>();

    void post(long channel, Receive receive) {
        Arrival arrival = take(early, channel, waiting -> receive.matches(waiting.pe, waiting.tag));
        if (arrival != null) {
            arrival.match(receive);
        } else {
            posted.computeIfAbsent(channel, _ -> new ArrayDeque<>(2)).add(receive);
        }
    }

    void arrive(long channel, Arrival arrival) {
        Receive receive = take(posted, channel, waiting -> waiting.matches(arrival.pe, arrival.tag));
        if (receive != null) {
            arrival.match(receive);
        } else {
            early.computeIfAbsent(channel, _ -> new ArrayDeque<>(2)).add(arrival);
            collecting.computeIfPresent(channel, (_, room) -> arrival.placeIn(room));
        }
    }

    /** Tells whether anything here waits for a message on this channel. */
    boolean expects(long channel) {
        return posted.containsKey(channel) || collecting.containsKey(channel);
    }

    /** Puts the channel's messages into {@code room} while they fit, until {@link #claimAll}. */
    void collect(long channel, MemorySegment room) {
        collecting.put(channel, room);
    }

    boolean hasUnclaimed(long channel) {
        return !early.isEmpty() && early.containsKey(channel);
    }

    /** Removes and returns the arrivals of a channel that no receive has matched. */
    List<Arrival> claimAll(long channel) {
        collecting.remove(channel);
        ArrayDeque<Arrival> arrivals = early.remove(channel);
        return arrivals == null ? List.of() : List.copyOf(arrivals);
    }

    /** Fails every receive that still waits, and returns the arrivals that nobody took. */
    List<Arrival> abandon() {
        posted.values()
                .forEach(receives -> receives.forEach(
                        receive -> receive.fail("the messenger was destroyed before " + receive + " came")));
        return early.values().stream().flatMap(ArrayDeque::stream).toList();
    }

    private static <T> @Nullable T take(Map<Long, ArrayDeque<T>> queues, long channel, Predicate<T> wanted) {
        ArrayDeque<T> queue = queues.isEmpty() ? null : queues.get(channel);
        if (queue == null) {
            return null;
        }
        for (Iterator<T> entries = queue.iterator(); entries.hasNext(); ) {
            T entry = entries.next();
            if (wanted.test(entry)) {
                entries.remove();
                if (queue.isEmpty()) {
                    queues.remove(channel);
                }
                return entry;
            }
        }
        return null;
    }
}
