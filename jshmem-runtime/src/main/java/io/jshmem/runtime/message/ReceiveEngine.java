package io.jshmem.runtime.message;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.MessageDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The receiving half of a post: empties the rings whose bell has rung, and returns credits. It waits for no PE. */
final class ReceiveEngine {
    /** How long a large message may wait for its receive, and so for its buffer, before it gets an array of its own. */
    private static final long GRACE_NS = 50_000;

    private static final long MIN_GRACE_BYTES = 32 << 10;

    private static final class Sender {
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
    }

    private final MessageAreaLayout wire;
    private final MatchQueues mailboxes;
    private final RecordTypeRegistry types;
    private final Sender[] senders;
    private final long[] consumedByBell;

    /** Where the next pass starts, so that a pass which ends early favours no sender. */
    private int next;

    ReceiveEngine(MessageAreaLayout wire, MatchQueues mailboxes, RecordTypeRegistry types) {
        this.wire = wire;
        this.mailboxes = mailboxes;
        this.types = types;
        this.senders = new Sender[wire.nPes];
        this.consumedByBell = new long[MessageAreaLayout.bells(wire.nPes)];
        Arrays.setAll(senders, _ -> new Sender());
    }

    /**
     * Looks at each sender once, and tells whether any had news. It stops when {@code awaited} is over: what stays in a
     * ring can still go straight to the buffer of a later receive.
     */
    boolean advance(@Nullable MessageOperation<?> awaited) {
        boolean worked = false;
        int pe = next;
        for (int left = senders.length; left > 0; ) {
            int bell = pe / MessageAreaLayout.SENDERS_A_BELL;
            int step = 1;
            // A slot can be consumed before its own ring of the bell, so only a count that agrees means silence.
            if (wire.usesBells && wire.load(wire.bell(wire.myPe, bell)) == consumedByBell[bell]) {
                step = Math.min(senders.length, (bell + 1) * MessageAreaLayout.SENDERS_A_BELL) - pe;
            } else if (pe != wire.myPe) {
                worked |= drain(pe, senders[pe], awaited);
            }
            left -= step;
            pe = pe + step == senders.length ? 0 : pe + step;
            if (worked && awaited != null && awaited.isOver()) {
                next = pe;
                break;
            }
        }
        return worked;
    }

    /** Tells whether a pass would find something. It needs no lock, and is then a hint that the next call corrects. */
    boolean hasNews() {
        int count = wire.usesBells ? consumedByBell.length : senders.length;
        for (int i = 0; i < count; i++) {
            if (wire.usesBells ? wire.load(wire.bell(wire.myPe, i)) != consumedByBell[i] : hasSlot(i, senders[i])) {
                return true;
            }
        }
        return false;
    }

    /** Describes a message that matches and is being held back, by the post's number of its sender. */
    @Nullable
    MessageDescriptor probe(long channel, int wantedPe, int wantedTag) {
        int end = wantedPe == MessageDescriptor.ANY ? senders.length : wantedPe + 1;
        for (int pe = Math.max(0, wantedPe); pe < end; pe++) {
            long slot = wire.slot(wire.myPe, pe, senders[pe].consumed + 1);
            if (senders[pe].refused && wire.word(slot, MessageAreaLayout.CHANNEL) == channel) {
                long tagAndContent = wire.word(slot, MessageAreaLayout.TAG_AND_CONTENT);
                int tag = (int) (tagAndContent >> Integer.SIZE);
                if (wantedTag == MessageDescriptor.ANY || wantedTag == tag) {
                    return new MessageDescriptor(
                            pe,
                            tag,
                            types.of((int) tagAndContent),
                            MessageEngine.NOTHING,
                            wire.word(slot, MessageAreaLayout.MESSAGE_BYTES));
                }
            }
        }
        return null;
    }

    boolean writesTo(MemorySegment block) {
        return Arrays.stream(senders).anyMatch(sender -> sender.current != null && sender.current.writesTo(block));
    }

    private boolean hasSlot(int pe, Sender sender) {
        return wire.word(wire.slot(wire.myPe, pe, sender.consumed + 1), MessageAreaLayout.SEQUENCE)
                == sender.consumed + 1;
    }

    /** Consumes a ring's worth at most, so that one sender cannot keep the others waiting. */
    private boolean drain(int pe, Sender sender, @Nullable MessageOperation<?> awaited) {
        int count = 0;
        while (count < wire.slots
                && hasSlot(pe, sender)
                && consume(pe, sender, wire.slot(wire.myPe, pe, sender.consumed + 1))) {
            count++;
            // After a long copy, this PE's own fragments may be what the sender waits for.
            if ((awaited != null && awaited.isOver())
                    || (sender.current != null && sender.credited == sender.consumed)) {
                break;
            }
        }
        return count > 0;
    }

    /** Takes the fragment of a slot, unless it has to wait. */
    private boolean consume(int pe, Sender sender, long slot) {
        IncomingMessage arrival = sender.current != null ? sender.current : admit(pe, sender, slot);
        if (arrival == null || !arrival.isAccessible()) {
            return false;
        }
        long length = wire.word(slot, MessageAreaLayout.FRAGMENT_BYTES);
        long location = wire.word(slot, MessageAreaLayout.LOCATION);
        if (location >= 0 && !arrival.isDropped()) {
            if (!pull(pe, sender, arrival, location, length)) {
                return false;
            }
        } else if (length > 0 && !arrival.isDropped()) {
            Memory.copy(wire.heap, slot + MessageAreaLayout.HEADER_BYTES, arrival.memory(), arrival.filled, length);
        }
        sender.consumed++;
        consumedByBell[pe / MessageAreaLayout.SENDERS_A_BELL]++;
        if (location != MessageAreaLayout.INLINE || sender.consumed - sender.credited >= wire.slots / 2) {
            sender.credited = sender.consumed;
            wire.context.signal(wire.credit(pe, wire.myPe), AtomicOp.SWAP, sender.consumed, pe);
        }
        if (arrival.advance(length)) {
            sender.current = null;
        }
        return true;
    }

    /** Starts the message whose first fragment is in a slot, unless it has to wait. */
    private @Nullable IncomingMessage admit(int pe, Sender sender, long slot) {
        long bytes = wire.word(slot, MessageAreaLayout.MESSAGE_BYTES);
        long channel = wire.word(slot, MessageAreaLayout.CHANNEL);
        long tagAndContent = wire.word(slot, MessageAreaLayout.TAG_AND_CONTENT);
        int tag = (int) (tagAndContent >> Integer.SIZE);
        sender.refused = !mailboxes.hasRoom(channel, pe, tag, bytes);
        if (sender.refused || hold(sender, bytes < MIN_GRACE_BYTES || mailboxes.expects(channel, pe, tag), bytes)) {
            return null;
        }
        IncomingMessage arrival = mailboxes.newArrival().start(pe, tag, types.of((int) tagAndContent), bytes);
        sender.current = arrival;
        mailboxes.arrive(channel, arrival);
        return arrival;
    }

    /** Reads a fragment from the sender's heap, and tells whether it is here. */
    private boolean pull(int pe, Sender sender, IncomingMessage arrival, long location, long length) {
        if (!sender.pulling) {
            if (!wire.isOffered(pe, location, length)) {
                throw new IllegalStateException("PE " + pe + " sent from an array that PE " + wire.myPe
                        + " has freed or not exposed; every PE must expose the same arrays");
            }
            if (wire.isMapped(pe)) {
                wire.pulls.get(location, arrival.memory(), arrival.filled, length, pe);
                return true;
            }
            wire.pulls.get(location, arrival.memory(), arrival.filled, length, pe, false);
        }
        sender.pulling = !wire.pulls.tryQuiet(pe);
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
