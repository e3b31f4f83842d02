package io.jshmem.exchange;

import io.jshmem.Signal;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sending half of a messenger: cuts messages into fragments as slots and staging pages come free. */
final class Outbox {
    /** Up to here the slots are quicker than a get by the receiver. */
    private static final int MOST_INLINE_BYTES = 4 * Wire.INLINE_BYTES;

    /** Small enough that the receiver reads one fragment while the next is filled. */
    private static final int MOST_PAGES_A_FRAGMENT = 32;

    /** From here the copy that is saved outweighs waiting for the receiver. */
    private static final int FEWEST_DIRECT_BYTES = 8 << 10;

    /** What is released when the credit for a slot comes back. */
    private record Loan(
            long sequence,
            int firstPage,
            int pages,
            @Nullable Send send) {}

    private static final class Link {
        final int pe;
        final ArrayDeque<Send> queue = new ArrayDeque<>();
        final ArrayDeque<Loan> loans = new ArrayDeque<>();
        long written;
        long credited;
        int pages;
        boolean busy;

        Link(int pe) {
            this.pe = pe;
        }
    }

    private final Wire wire;
    private final int myPe;
    private final Signal bell;
    private final @Nullable Link[] links;
    private final List<Link> busy = new ArrayList<>();
    private final BitSet usedPages = new BitSet();
    private final long[] slot = new long[Wire.SLOT_WORDS];
    private final MemorySegment slotBytes = MemorySegment.ofArray(slot);

    Outbox(Wire wire, int myPe, int pes) {
        this.wire = wire;
        this.myPe = myPe;
        this.bell = wire.words.signal(myPe / Wire.SENDERS_A_BELL);
        this.links = new Link[pes];
    }

    void add(Send send) {
        Link link = links[send.pe];
        if (link == null) {
            link = new Link(send.pe);
            links[send.pe] = link;
        }
        link.queue.add(send);
        if (pump(link) && !link.busy) {
            link.busy = true;
            busy.add(link);
        }
    }

    void progress() {
        for (int index = busy.size() - 1; index >= 0; index--) {
            Link link = busy.get(index);
            if (!pump(link)) {
                link.busy = false;
                busy.set(index, busy.getLast());
                busy.removeLast();
            }
        }
    }

    boolean isIdle() {
        return busy.isEmpty();
    }

    /** Does what can be done for one receiver, and tells whether more remains. */
    private boolean pump(Link link) {
        if (!link.loans.isEmpty() || link.written - link.credited == wire.slots) {
            collectCredits(link);
        }
        int unannounced = 0;
        while (!link.queue.isEmpty() && link.written - link.credited < wire.slots && write(link)) {
            unannounced++;
            if (slot[Wire.LOCATION] > Wire.INLINE_URGENT) {
                bell.add(unannounced, link.pe);
                unannounced = 0;
            }
        }
        if (unannounced > 0) {
            bell.add(unannounced, link.pe);
        }
        return !link.queue.isEmpty() || !link.loans.isEmpty();
    }

    private void collectCredits(Link link) {
        link.credited = wire.words.getLocal(wire.credit(link.pe));
        while (!link.loans.isEmpty() && link.loans.getFirst().sequence <= link.credited) {
            Loan loan = link.loans.removeFirst();
            usedPages.clear(loan.firstPage, loan.firstPage + loan.pages);
            link.pages -= loan.pages;
            if (loan.send != null) {
                loan.send.complete(loan.send.payload);
            }
        }
    }

    /** Writes the next fragment of the oldest message, unless it is better to wait for pages. */
    private boolean write(Link link) {
        Send send = link.queue.getFirst();
        MemorySegment data = send.payload.segment();
        long length = data.byteSize() - send.sentBytes;
        long location = send.sentBytes == 0 && length >= FEWEST_DIRECT_BYTES ? wire.locate(data) : Wire.INLINE;
        int firstPage = 0;
        int pages = 0;
        if (location != Wire.INLINE) {
            send.synchronous = true;
        } else if (length > MOST_INLINE_BYTES) {
            firstPage = usedPages.nextClearBit(0);
            pages = freePages(link, firstPage, length);
            // With no pages of its own to wait for, a link goes on inline: an absent receiver must not stop the others.
            if (pages == 0 && link.pages > 0) {
                return false;
            }
        }
        if (pages > 0) {
            length = Math.min(length, (long) pages * Wire.PAGE_BYTES);
            location = wire.staging + (long) firstPage * Wire.PAGE_BYTES;
            MemorySegment.copy(data, send.sentBytes, wire.local, location, length);
            usedPages.set(firstPage, firstPage + pages);
            link.pages += pages;
        }
        int words = Wire.HEADER_WORDS;
        if (location == Wire.INLINE) {
            length = Math.min(length, Wire.INLINE_BYTES);
            MemorySegment.copy(data, send.sentBytes, slotBytes, Wire.HEADER_WORDS * Long.BYTES, length);
            words += Math.ceilDiv((int) length, Long.BYTES);
        }
        send.sentBytes += length;
        boolean last = send.sentBytes == data.byteSize();
        boolean awaited = last && send.synchronous;
        publish(link, send, location == Wire.INLINE && awaited ? Wire.INLINE_URGENT : location, length, words);
        if (pages > 0 || awaited) {
            link.loans.add(new Loan(link.written, firstPage, pages, awaited ? send : null));
        }
        if (last) {
            link.queue.removeFirst();
            if (!awaited) {
                send.complete(send.payload);
            }
        }
        return true;
    }

    /** Returns how many pages from {@code first} a fragment may take. One receiver gets half the staging at most. */
    private int freePages(Link link, int first, long bytes) {
        int nextUsed = usedPages.nextSetBit(first);
        int free = (nextUsed < 0 ? wire.pages : nextUsed) - first;
        int allowed = Math.min(MOST_PAGES_A_FRAGMENT, wire.pages / 2 - link.pages);
        return (int) Math.min(Math.ceilDiv(bytes, Wire.PAGE_BYTES), Math.min(free, allowed));
    }

    private void publish(Link link, Send send, long location, long length, int words) {
        slot[Wire.CHANNEL] = send.channel;
        slot[Wire.MESSAGE_BYTES] = send.payload.byteSize();
        slot[Wire.LOCATION] = location;
        slot[Wire.FRAGMENT_BYTES] = length;
        slot[Wire.TAG_AND_CONTENT] = (long) send.tag << Integer.SIZE | Integer.toUnsignedLong(send.payload.code);
        long index = wire.slot(myPe, ++link.written);
        wire.words.put(index + 1, slot, 1, words - 1, link.pe);
        // Another sender's bell can make the receiver look at this slot, so the sequence number must come last.
        wire.context.fence();
        wire.words.put(index + Wire.SEQUENCE, link.written, link.pe);
        wire.context.fence();
    }
}
