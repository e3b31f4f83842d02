package io.jshmem.exchange;

import io.jshmem.Signal;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The receiving half of a messenger: empties the rings whose bell has rung, and returns credits. */
final class Inbox {
    /** How long a large message may wait for its receive, and so for its buffer, before it gets an array of its own. */
    private static final long GRACE_NS = 50_000;

    private static final long FEWEST_GRACE_BYTES = 32 << 10;

    /** Among so few PEs it is quicker to look at every ring than to fetch the bell's cache line first. */
    private static final int MOST_PES_WITHOUT_BELL = 4;

    private static final class Link {
        long consumed;
        long credited;
        long seenAtNs;
        boolean held;

        @Nullable
        Arrival current;
    }

    private final Wire wire;
    private final SymmetricLongArray words;
    private final Mailboxes mailboxes;
    private final Signal credit;
    private final Link[] links;
    private final long[] consumedByBell;

    Inbox(Wire wire, Mailboxes mailboxes, int myPe, int pes) {
        this.wire = wire;
        this.words = wire.words;
        this.mailboxes = mailboxes;
        this.credit = words.signal(wire.credit(myPe));
        this.links = new Link[pes];
        this.consumedByBell = new long[wire.bells];
        Arrays.setAll(links, _ -> new Link());
    }

    void progress() {
        for (int bell = 0; bell < consumedByBell.length; bell++) {
            // A slot can be consumed before its own ring of the bell, so only a count that agrees means silence.
            if (links.length <= MOST_PES_WITHOUT_BELL || words.getLocal(bell) != consumedByBell[bell]) {
                int end = Math.min(links.length, (bell + 1) * Wire.SENDERS_A_BELL);
                for (int pe = bell * Wire.SENDERS_A_BELL; pe < end; pe++) {
                    consumedByBell[bell] += drain(pe, links[pe]);
                }
            }
        }
    }

    /** Consumes a ring's worth at most, so that one sender cannot keep the others waiting. */
    private int drain(int pe, Link link) {
        int count = 0;
        for (; count < wire.slots; count++) {
            long slot = wire.slot(pe, link.consumed + 1);
            if (words.getLocal(slot + Wire.SEQUENCE) != link.consumed + 1) {
                break;
            }
            Arrival arrival = link.current;
            if (arrival == null) {
                long bytes = words.getLocal(slot + Wire.MESSAGE_BYTES);
                long channel = words.getLocal(slot + Wire.CHANNEL);
                if (hold(link, channel, bytes)) {
                    break;
                }
                long tagAndContent = words.getLocal(slot + Wire.TAG_AND_CONTENT);
                arrival = new Arrival(pe, (int) (tagAndContent >> Integer.SIZE), (int) tagAndContent, bytes);
                link.current = arrival;
                mailboxes.arrive(channel, arrival);
            }
            consume(pe, link, slot, arrival);
        }
        return count;
    }

    private void consume(int pe, Link link, long slot, Arrival arrival) {
        long length = words.getLocal(slot + Wire.FRAGMENT_BYTES);
        long location = words.getLocal(slot + Wire.LOCATION);
        if (location > Wire.INLINE_URGENT) {
            wire.pull(location, arrival.next(length), pe);
        } else if (length > 0) {
            MemorySegment.copy(wire.local, (slot + Wire.HEADER_WORDS) * Long.BYTES, arrival.next(length), 0, length);
        }
        link.consumed++;
        if (location != Wire.INLINE || link.consumed - link.credited >= wire.slots / 2) {
            link.credited = link.consumed;
            credit.set(link.consumed, pe);
        }
        if (arrival.advance(length)) {
            link.current = null;
        }
    }

    /** The wait allowed grows with the size, as does the cost of the copy that it may save. */
    private boolean hold(Link link, long channel, long bytes) {
        if (bytes < FEWEST_GRACE_BYTES || mailboxes.expects(channel)) {
            link.held = false;
        } else if (!link.held) {
            link.held = true;
            link.seenAtNs = System.nanoTime();
        } else {
            link.held = System.nanoTime() - link.seenAtNs < GRACE_NS + bytes / 8;
        }
        return link.held;
    }
}
