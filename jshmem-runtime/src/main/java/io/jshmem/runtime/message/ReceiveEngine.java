package io.jshmem.runtime.message;

import io.jshmem.runtime.core.ByteRing;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The receiving half of a message engine: empties the rings whose doorbell has rung, and returns credits. It waits for no PE. */
final class ReceiveEngine {
    /** How long a large message may wait for its receive, and so for its buffer, before it gets an array of its own. */
    private static final long GRACE_NS = 50_000;

    private static final long MIN_GRACE_BYTES = 32 << 10;

    private static final class Sender {
        final ByteRing eager;
        long consumed;
        long credited;
        long seenAtNs;
        boolean held;

        /** Whether the message in the next slot has found no room. */
        boolean refused;

        /** Whether the get for the next slot is under way. */
        boolean pulling;

        @Nullable
        IncomingMessage current;

        Sender(ByteRing eager) {
            this.eager = eager;
        }
    }

    private final MessageAreaLayout layout;
    private final MatchQueues matching;
    private final RecordTypeRegistry types;
    private final Sender[] senders;
    private final long[] consumedByDoorbell;
    /** The header of the slot that is being consumed. */
    private final long[] header = new long[MessageAreaLayout.HEADER_BYTES / Long.BYTES];

    /** Where the next pass starts, so that a pass which ends early favours no sender. */
    private int next;

    ReceiveEngine(MessageAreaLayout layout, MatchQueues matching, RecordTypeRegistry types) {
        this.layout = layout;
        this.matching = matching;
        this.types = types;
        this.senders = new Sender[layout.nPes];
        this.consumedByDoorbell = new long[MessageAreaLayout.doorbells(layout.nPes)];
        Arrays.setAll(senders, pe -> new Sender(layout.eagerBuffer(layout.myPe, pe)));
    }

    /**
     * Looks at each sender once, and tells whether any had news. It stops when {@code awaited} is complete: what stays in a
     * ring can still go straight to the buffer of a later receive.
     */
    boolean advance(@Nullable MessageOperation<?> awaited) {
        boolean worked = false;
        int pe = next;
        for (int left = senders.length; left > 0; ) {
            int doorbell = pe / MessageAreaLayout.SENDERS_PER_DOORBELL;
            int step = 1;
            // A slot can be consumed before its own ring of the doorbell, so only a count that agrees means silence.
            if (layout.usesDoorbells
                    && layout.load(layout.doorbell(layout.myPe, doorbell)) == consumedByDoorbell[doorbell]) {
                step = Math.min(senders.length, (doorbell + 1) * MessageAreaLayout.SENDERS_PER_DOORBELL) - pe;
            } else if (pe != layout.myPe) {
                worked |= drain(pe, senders[pe], awaited);
            }
            left -= step;
            pe = pe + step == senders.length ? 0 : pe + step;
            if (worked && awaited != null && awaited.isComplete()) {
                next = pe;
                break;
            }
        }
        return worked;
    }

    /** Tells whether a pass would find something. It needs no lock, and is then a hint that the next call corrects. */
    boolean hasNews() {
        int count = layout.usesDoorbells ? consumedByDoorbell.length : senders.length;
        for (int i = 0; i < count; i++) {
            if (layout.usesDoorbells
                    ? layout.load(layout.doorbell(layout.myPe, i)) != consumedByDoorbell[i]
                    : hasSlot(i, senders[i])) {
                return true;
            }
        }
        return false;
    }

    /** Describes a message that matches and is being held back, by the message engine's number of its sender. */
    @Nullable
    MessageDescriptor probe(long channel, int wantedPe, int wantedTag) {
        int end = wantedPe == MessageDescriptor.ANY ? senders.length : wantedPe + 1;
        for (int pe = Math.max(0, wantedPe); pe < end; pe++) {
            long slot = layout.slot(layout.myPe, pe, senders[pe].consumed + 1);
            if (senders[pe].refused && layout.word(slot, MessageAreaLayout.CHANNEL) == channel) {
                long tagAndContent = layout.word(slot, MessageAreaLayout.TAG_AND_CONTENT);
                int tag = (int) (tagAndContent >> Integer.SIZE);
                if (wantedTag == MessageDescriptor.ANY || wantedTag == tag) {
                    return new MessageDescriptor(
                            pe,
                            tag,
                            types.of((int) tagAndContent),
                            MessageEngine.EMPTY,
                            layout.word(slot, MessageAreaLayout.MESSAGE_BYTES));
                }
            }
        }
        return null;
    }

    boolean writesTo(MemorySegment block) {
        return Arrays.stream(senders).anyMatch(sender -> sender.current != null && sender.current.writesTo(block));
    }

    private boolean hasSlot(int pe, Sender sender) {
        return layout.word(layout.slot(layout.myPe, pe, sender.consumed + 1), MessageAreaLayout.SEQUENCE)
                == sender.consumed + 1;
    }

    /** Consumes a ring's worth at most, so that one sender cannot keep the others waiting. */
    private boolean drain(int pe, Sender sender, @Nullable MessageOperation<?> awaited) {
        int count = 0;
        while (count < layout.slots
                && hasSlot(pe, sender)
                && consume(pe, sender, layout.slot(layout.myPe, pe, sender.consumed + 1))) {
            count++;
            // After a long copy, this PE's own fragments may be what the sender waits for.
            if ((awaited != null && awaited.isComplete())
                    || (sender.current != null && sender.credited == sender.consumed)) {
                break;
            }
        }
        return count > 0;
    }

    /** Takes the fragment of a slot, unless it has to wait. */
    private boolean consume(int pe, Sender sender, long slot) {
        // The slot's sequence number was read with acquire order, so the rest of its header is complete.
        Memory.read(layout.heap, slot, header, 0, MessageAreaLayout.HEADER_BYTES);
        long length = header[MessageAreaLayout.FRAGMENT_BYTES] & ~MessageAreaLayout.CREDIT_WANTED;
        long location = header[MessageAreaLayout.LOCATION];
        boolean whole = location < 0 && length == header[MessageAreaLayout.MESSAGE_BYTES];
        if (whole && header[MessageAreaLayout.CHANNEL] < 0 && !sender.refused && takeBatch(pe, sender, slot, length)) {
            return true;
        }
        IncomingMessage arrival = sender.current != null ? sender.current : admit(pe, sender);
        if (arrival == null || !arrival.isAccessible()) {
            return false;
        }
        if (location < 0) {
            long payload = payload(sender, slot, length);
            if (length > 0 && !arrival.isDropped()) {
                Memory.copy(layout.heap, payload, arrival.memory(), arrival.filled, length);
            }
        } else if (!arrival.isDropped() && !pull(pe, sender, arrival, location, length)) {
            return false;
        }
        release(pe, sender);
        if (arrival.advance(length)) {
            sender.current = null;
        }
        return true;
    }

    /** Gives a message of one eager fragment straight to its channel's consumer, if that has a place for it. It needs no matching. */
    private boolean takeBatch(int pe, Sender sender, long slot, long length) {
        ChannelConsumer consumer = matching.consumer(header[MessageAreaLayout.CHANNEL]);
        MemorySegment place =
                sender.current == null && consumer != null && consumer.hasRoom(pe) ? consumer.place(pe, length) : null;
        if (consumer == null || place == null) {
            return false;
        }
        Memory.copy(layout.heap, payload(sender, slot, length), place, 0, length);
        release(pe, sender);
        consumer.take(pe, tag(), MessageType.RAW, place, length);
        return true;
    }

    /** Returns the heap offset of an eager fragment's data. It must be called once for each. */
    private long payload(Sender sender, long slot, long length) {
        return header[MessageAreaLayout.LOCATION] == MessageAreaLayout.INLINE
                ? slot + MessageAreaLayout.HEADER_BYTES
                : sender.eager.place(length);
    }

    /** Frees the slot, and sends a credit if the sender waits for it or may soon run out of room. */
    private void release(int pe, Sender sender) {
        sender.consumed++;
        consumedByDoorbell[pe / MessageAreaLayout.SENDERS_PER_DOORBELL]++;
        if (header[MessageAreaLayout.FRAGMENT_BYTES] >= MessageAreaLayout.CREDIT_WANTED
                || sender.consumed - sender.credited >= layout.slots / 2
                || sender.eager.uncredited() > layout.eagerBytes / 4) {
            sender.credited = sender.consumed;
            sender.eager.takeCredit();
            layout.context.signal(layout.credit(pe, layout.myPe), AtomicOp.SWAP, sender.consumed, pe);
        }
    }

    private int tag() {
        return (int) (header[MessageAreaLayout.TAG_AND_CONTENT] >> Integer.SIZE);
    }

    /** Starts the message whose first fragment is in a slot, unless it has to wait. */
    private @Nullable IncomingMessage admit(int pe, Sender sender) {
        long bytes = header[MessageAreaLayout.MESSAGE_BYTES];
        long channel = header[MessageAreaLayout.CHANNEL];
        int tag = tag();
        sender.refused = !matching.hasRoom(channel, pe, tag, bytes);
        if (sender.refused || hold(sender, bytes < MIN_GRACE_BYTES || !matching.isEarly(channel, pe, tag), bytes)) {
            return null;
        }
        MessageType content = types.of((int) header[MessageAreaLayout.TAG_AND_CONTENT]);
        IncomingMessage arrival = matching.newArrival().start(pe, tag, content, bytes);
        sender.current = arrival;
        matching.arrive(channel, arrival);
        return arrival;
    }

    /** Reads a fragment from the sender's heap, and tells whether it is here. */
    private boolean pull(int pe, Sender sender, IncomingMessage arrival, long location, long length) {
        if (!sender.pulling) {
            if (!layout.isOffered(pe, location, length)) {
                throw new IllegalStateException("PE " + pe + " sent from an array that PE " + layout.myPe
                        + " has freed or not exposed; every PE must expose the same arrays");
            }
            if (layout.isMapped(pe)) {
                layout.getContext.get(location, arrival.memory(), arrival.filled, length, pe);
                return true;
            }
            layout.getContext.get(location, arrival.memory(), arrival.filled, length, pe, false);
        }
        sender.pulling = !layout.getContext.tryQuiet(pe);
        return !sender.pulling;
    }

    /** The wait allowed grows with the size, as does the cost of the copy that it may save. */
    private static boolean hold(Sender sender, boolean welcome, long bytes) {
        if (welcome) {
            sender.held = false;
        } else if (!sender.held) {
            sender.held = true;
            sender.seenAtNs = System.nanoTime();
        } else {
            sender.held = System.nanoTime() - sender.seenAtNs < GRACE_NS + bytes / 8;
        }
        return sender.held;
    }
}
