package io.jshmem.runtime.message;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sending half of a message engine: cuts messages into fragments as slots and staging pages come free. */
final class SendEngine {
    /** Up to here the slots are quicker than a get by the receiver. */
    private static final int MAX_INLINE_BYTES = 4 * MessageAreaLayout.INLINE_BYTES;

    /** Small enough that the receiver reads one fragment while the next is filled. */
    private static final int MAX_PAGES_PER_FRAGMENT = 32;

    /** From here the copy that is saved outweighs waiting for the receiver. */
    private static final int MIN_DIRECT_BYTES = 8 << 10;

    /** What is released when the credit for a slot comes back. */
    private static final class InFlightFragment {
        long sequence;
        int firstPage;
        int pages;

        @Nullable
        SendOperation send;
    }

    private static final class Receiver {
        final int pe;
        final ArrayDeque<SendOperation> queue = new ArrayDeque<>();
        final ArrayDeque<InFlightFragment> inFlight = new ArrayDeque<>();
        long written;
        long credited;
        int pages;
        boolean busy;

        Receiver(int pe) {
            this.pe = pe;
        }
    }

    private final MessageAreaLayout layout;
    private final @Nullable Receiver[] receivers;
    private final List<Receiver> busy = new ArrayList<>();
    private final ArrayDeque<InFlightFragment> spareFragments = new ArrayDeque<>();
    private final BitSet usedPages = new BitSet();
    private final long[] slot = new long[MessageAreaLayout.SLOT_BYTES / Long.BYTES];
    private final MemorySegment slotBytes = MemorySegment.ofArray(slot);

    SendEngine(MessageAreaLayout layout) {
        this.layout = layout;
        this.receivers = new Receiver[layout.nPes];
    }

    void add(SendOperation send) {
        Receiver receiver = receivers[send.pe];
        if (receiver == null) {
            receiver = new Receiver(send.pe);
            receivers[send.pe] = receiver;
        }
        receiver.queue.add(send);
        sendQueued(receiver);
        if (!receiver.busy && !isDone(receiver)) {
            receiver.busy = true;
            busy.add(receiver);
        }
    }

    /** Does what can be done for each receiver, and tells whether that was anything. */
    boolean advance() {
        boolean worked = false;
        for (int index = busy.size() - 1; index >= 0; index--) {
            Receiver receiver = busy.get(index);
            worked |= sendQueued(receiver);
            if (isDone(receiver)) {
                receiver.busy = false;
                busy.set(index, busy.getLast());
                busy.removeLast();
            }
        }
        return worked;
    }

    boolean isIdle() {
        return busy.isEmpty();
    }

    boolean readsFrom(MemorySegment block) {
        return busy.stream()
                .flatMap(receiver -> Stream.concat(
                        receiver.queue.stream(), receiver.inFlight.stream().map(fragment -> fragment.send)))
                .anyMatch(send -> send != null && !send.isComplete() && MessageEngine.overlap(send.data, block));
    }

    private static boolean isDone(Receiver receiver) {
        return receiver.queue.isEmpty() && receiver.inFlight.isEmpty();
    }

    private boolean sendQueued(Receiver receiver) {
        long before = receiver.written + receiver.credited;
        if (!receiver.inFlight.isEmpty() || receiver.written - receiver.credited == layout.slots) {
            collectCredits(receiver);
        }
        long announced = receiver.written;
        while (!receiver.queue.isEmpty() && receiver.written - receiver.credited < layout.slots && write(receiver)) {
            if (slot[MessageAreaLayout.LOCATION] >= 0) {
                announced = ring(receiver, announced);
            }
        }
        ring(receiver, announced);
        return receiver.written + receiver.credited != before;
    }

    /** Announces the slots written since, and returns their end. Over the network the signal also sends them off. */
    private long ring(Receiver receiver, long announced) {
        if (receiver.written > announced && (layout.usesDoorbells || !layout.isMapped(receiver.pe))) {
            long doorbell = layout.doorbell(receiver.pe, layout.myPe / MessageAreaLayout.SENDERS_PER_DOORBELL);
            layout.context.signal(doorbell, AtomicOp.ADD, receiver.written - announced, receiver.pe);
        }
        return receiver.written;
    }

    private void collectCredits(Receiver receiver) {
        receiver.credited = layout.load(layout.credit(layout.myPe, receiver.pe));
        while (!receiver.inFlight.isEmpty() && receiver.inFlight.getFirst().sequence <= receiver.credited) {
            InFlightFragment fragment = receiver.inFlight.removeFirst();
            usedPages.clear(fragment.firstPage, fragment.firstPage + fragment.pages);
            receiver.pages -= fragment.pages;
            if (fragment.send != null) {
                fragment.send.sent();
                fragment.send = null;
            }
            spareFragments.add(fragment);
        }
    }

    /** Writes the next fragment of the oldest message, unless it has to wait for pages or for another thread. */
    private boolean write(Receiver receiver) {
        SendOperation send = receiver.queue.getFirst();
        if (send.isComplete()) {
            receiver.queue.removeFirst();
            return true;
        }
        if (!send.data.isAccessibleBy(Thread.currentThread())) {
            return false;
        }
        long length = send.bytes - send.sentBytes;
        long location = send.sentBytes == 0 && length >= MIN_DIRECT_BYTES
                ? layout.locate(send.data, length)
                : MessageAreaLayout.INLINE;
        int firstPage = 0;
        int pages = 0;
        if (location != MessageAreaLayout.INLINE) {
            send.synchronous = true;
        } else if (length > MAX_INLINE_BYTES) {
            firstPage = usedPages.nextClearBit(0);
            pages = freePages(receiver, firstPage, length);
            // With no pages of its own to wait for, it goes on inline: an absent receiver must not stop the others.
            if (pages == 0 && receiver.pages > 0) {
                return false;
            }
        }
        if (pages > 0) {
            length = Math.min(length, (long) pages * MessageAreaLayout.PAGE_BYTES);
            location = layout.page(layout.myPe, firstPage);
            Memory.copy(send.data, send.sentBytes, layout.heap, location, length);
            usedPages.set(firstPage, firstPage + pages);
            receiver.pages += pages;
        } else if (location == MessageAreaLayout.INLINE) {
            length = Math.min(length, MessageAreaLayout.INLINE_BYTES);
            Memory.copy(send.data, send.sentBytes, slotBytes, MessageAreaLayout.HEADER_BYTES, length);
        }
        send.sentBytes += length;
        boolean last = send.sentBytes == send.bytes;
        boolean awaited = last && send.synchronous;
        publish(
                receiver,
                send,
                location == MessageAreaLayout.INLINE && awaited ? MessageAreaLayout.INLINE_URGENT : location,
                length);
        if (pages > 0 || awaited) {
            awaitCredit(receiver, firstPage, pages, awaited ? send : null);
        }
        if (last) {
            receiver.queue.removeFirst();
            if (!awaited) {
                send.sent();
            }
        }
        return true;
    }

    private void awaitCredit(Receiver receiver, int firstPage, int pages, @Nullable SendOperation send) {
        InFlightFragment fragment = spareFragments.isEmpty() ? new InFlightFragment() : spareFragments.removeLast();
        fragment.sequence = receiver.written;
        fragment.firstPage = firstPage;
        fragment.pages = pages;
        fragment.send = send;
        receiver.inFlight.add(fragment);
    }

    /** Returns how many pages from {@code first} a fragment may take. One receiver gets half the staging at most. */
    private int freePages(Receiver receiver, int first, long bytes) {
        int nextUsed = usedPages.nextSetBit(first);
        int free = (nextUsed < 0 ? layout.pages : nextUsed) - first;
        int allowed = Math.min(MAX_PAGES_PER_FRAGMENT, layout.pages / 2 - receiver.pages);
        return (int) Math.min(Math.ceilDiv(bytes, MessageAreaLayout.PAGE_BYTES), Math.min(free, allowed));
    }

    /** The sequence number is the put's signal, so it comes last. A put this small has read its source on return. */
    private void publish(Receiver receiver, SendOperation send, long location, long length) {
        slot[MessageAreaLayout.CHANNEL] = send.channel;
        slot[MessageAreaLayout.MESSAGE_BYTES] = send.bytes;
        slot[MessageAreaLayout.LOCATION] = location;
        slot[MessageAreaLayout.FRAGMENT_BYTES] = length;
        slot[MessageAreaLayout.TAG_AND_CONTENT] =
                (long) send.tag << Integer.SIZE | Integer.toUnsignedLong(send.content.code());
        long at = layout.slot(receiver.pe, layout.myPe, ++receiver.written);
        long bytes = MessageAreaLayout.HEADER_BYTES - Long.BYTES + (location < 0 ? (length + 7) & -8 : 0);
        layout.context.putSignal(
                at + Long.BYTES, slot, Long.BYTES, bytes, at, AtomicOp.SWAP, receiver.written, receiver.pe, false);
    }
}
