package io.jshmem.runtime.message;

import io.jshmem.runtime.core.ByteRing;
import io.jshmem.runtime.core.ObjectPool;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sending half of a message engine: cuts messages into fragments as slots and staging pages come free. */
final class SendEngine {
    /** Where no eager buffer has room: up to here the slots are quicker than a get by the receiver. */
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
        final ByteRing eager;
        /** For each slot, how much of the eager buffer its credit frees. */
        final long[] eagerCredits;

        long written;
        long credited;
        int pages;
        boolean busy;

        Receiver(int pe, MessageAreaLayout layout) {
            this.pe = pe;
            this.eager = layout.eagerBuffer(pe, layout.myPe);
            this.eagerCredits = new long[2 * layout.slots];
        }
    }

    private final MessageAreaLayout layout;
    private final @Nullable Receiver[] receivers;
    /** The receivers with sends that are queued or in flight. */
    private final Receiver[] busy;

    private int busyCount;
    private final ObjectPool<InFlightFragment> spareFragments =
            new ObjectPool<>(InFlightFragment::new, Integer.MAX_VALUE);
    private final BitSet usedPages = new BitSet();
    private final long[] slot = new long[MessageAreaLayout.SLOT_BYTES / Long.BYTES];
    private final MemorySegment slotBytes = MemorySegment.ofArray(slot);
    /** Whether the last fragment is still held in the network's send queue, to be coalesced. */
    private boolean unflushed;

    /** Whether the last pass did nothing, and only a credit can change that. A hint, read without the lock. */
    private boolean awaitsCredit;

    SendEngine(MessageAreaLayout layout) {
        this.layout = layout;
        this.receivers = new Receiver[layout.nPes];
        this.busy = new Receiver[layout.nPes];
    }

    void add(SendOperation send) {
        Receiver receiver = receiver(send.pe);
        receiver.queue.add(send);
        sendQueued(receiver);
        if (!receiver.busy && !isDone(receiver)) {
            receiver.busy = true;
            busy[busyCount++] = receiver;
        }
        awaitsCredit = false;
    }

    /** Sends a whole message if it can leave at once, and tells whether it did. */
    boolean trySend(long channel, int pe, int tag, MemorySegment data, long offset, int bytes) {
        Receiver receiver = receiver(pe);
        if (!receiver.queue.isEmpty()
                || !hasSlot(receiver)
                || (bytes > MessageAreaLayout.INLINE_BYTES && !hasEagerRoom(receiver, bytes))) {
            return false;
        }
        describe(channel, tag, MessageType.RAW, bytes);
        sendEagerly(receiver, data, offset, bytes, 0);
        announce(receiver, receiver.written - 1);
        return true;
    }

    /** Does what can be done for each receiver, and tells whether that was anything. */
    boolean advance() {
        boolean worked = false;
        boolean confined = false;
        for (int index = busyCount - 1; index >= 0; index--) {
            Receiver receiver = busy[index];
            worked |= sendQueued(receiver);
            if (isDone(receiver)) {
                receiver.busy = false;
                busy[index] = busy[--busyCount];
            }
            confined |= !receiver.queue.isEmpty() && !MessageOperation.isShared(receiver.queue.getFirst().data);
        }
        awaitsCredit = !worked && !confined;
        return worked;
    }

    boolean isIdle() {
        return busyCount == 0;
    }

    /** Tells whether a pass would find something. It needs no lock, and keeps a wait from running, and so compiling, the rest. */
    boolean hasNews() {
        for (int index = busyCount - 1; index >= 0; index--) {
            Receiver receiver = busy[index];
            if (!awaitsCredit
                    || receiver == null
                    || layout.load(layout.credit(layout.myPe, receiver.pe)) != receiver.credited) {
                return true;
            }
        }
        return false;
    }

    boolean readsFrom(MemorySegment block) {
        return Arrays.stream(busy, 0, busyCount)
                .flatMap(receiver -> Stream.concat(
                        receiver.queue.stream(), receiver.inFlight.stream().map(fragment -> fragment.send)))
                .anyMatch(send -> send != null && !send.isComplete() && MessageEngine.overlap(send.data, block));
    }

    private static boolean isDone(Receiver receiver) {
        return receiver.queue.isEmpty() && receiver.inFlight.isEmpty();
    }

    private Receiver receiver(int pe) {
        Receiver receiver = receivers[pe];
        if (receiver == null) {
            receiver = new Receiver(pe, layout);
            receivers[pe] = receiver;
        }
        return receiver;
    }

    private boolean sendQueued(Receiver receiver) {
        long before = receiver.written + receiver.credited;
        if (receiver.busy) {
            collectCredits(receiver);
        }
        long announced = receiver.written;
        while (!receiver.queue.isEmpty() && hasSlot(receiver) && write(receiver)) {
            if (slot[MessageAreaLayout.LOCATION] >= 0) {
                announced = announce(receiver, announced);
            }
        }
        announce(receiver, announced);
        return receiver.written + receiver.credited != before;
    }

    private boolean hasSlot(Receiver receiver) {
        if (receiver.written - receiver.credited == layout.slots) {
            collectCredits(receiver);
        }
        return receiver.written - receiver.credited < layout.slots;
    }

    private boolean hasEagerRoom(Receiver receiver, long bytes) {
        if (bytes > layout.eagerBytes / 2) {
            return false;
        }
        long needed = receiver.eager.creditNeeded(bytes);
        int mask = receiver.eagerCredits.length - 1;
        // The credit lies on a cache line that the receiver writes, so it is read again only when the last one is too
        // small.
        return needed <= receiver.eagerCredits[(int) receiver.credited & mask]
                || needed <= receiver.eagerCredits[(int) layout.load(layout.credit(layout.myPe, receiver.pe)) & mask];
    }

    /** Announces the slots written since, and returns their end. Over the network the signal also sends them off. */
    private long announce(Receiver receiver, long announced) {
        if (receiver.written > announced && (layout.usesDoorbells || (unflushed && !layout.isMapped(receiver.pe)))) {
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
            spareFragments.give(fragment);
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
        boolean direct = location != MessageAreaLayout.INLINE;
        boolean eager = !direct && (length <= MessageAreaLayout.INLINE_BYTES || hasEagerRoom(receiver, length));
        if (direct) {
            send.synchronous = true;
        } else if (!eager && length > MAX_INLINE_BYTES) {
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
        } else if (!direct && !eager) {
            length = Math.min(length, MessageAreaLayout.INLINE_BYTES);
        }
        boolean last = send.sentBytes + length == send.bytes;
        boolean awaited = last && send.synchronous;
        describe(send.channel, send.tag, send.content, send.bytes);
        if (location == MessageAreaLayout.INLINE) {
            sendEagerly(receiver, send.data, send.sentBytes, length, awaited ? MessageAreaLayout.CREDIT_WANTED : 0);
        } else {
            publish(receiver, location, length | MessageAreaLayout.CREDIT_WANTED, 0);
        }
        send.sentBytes += length;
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
        InFlightFragment fragment = spareFragments.take();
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

    private void describe(long channel, int tag, MessageType content, long bytes) {
        slot[MessageAreaLayout.CHANNEL] = channel;
        slot[MessageAreaLayout.MESSAGE_BYTES] = bytes;
        slot[MessageAreaLayout.TAG_AND_CONTENT] = (long) tag << Integer.SIZE | Integer.toUnsignedLong(content.code());
    }

    /** Sends a fragment in its slot if it fits there, and else through the eager buffer, which must have room. */
    private void sendEagerly(Receiver receiver, MemorySegment data, long offset, long length, long flags) {
        if (length <= MessageAreaLayout.INLINE_BYTES) {
            Memory.copy(data, offset, slotBytes, MessageAreaLayout.HEADER_BYTES, length);
            publish(receiver, MessageAreaLayout.INLINE, length | flags, (length + 7) & -8);
            return;
        }
        long place = receiver.eager.place(length);
        long at = nextSlot(receiver, MessageAreaLayout.EAGER, length | flags);
        layout.context.put(at + Long.BYTES, slot, Long.BYTES, MessageAreaLayout.HEADER_BYTES - Long.BYTES, receiver.pe);
        layout.context.putSignal(place, data, offset, length, at, AtomicOp.SWAP, receiver.written, receiver.pe, true);
        unflushed = false;
    }

    /** The sequence number is the put's signal, so it comes last. A put this small has read its source on return. */
    private void publish(Receiver receiver, long location, long length, long inlineBytes) {
        long at = nextSlot(receiver, location, length);
        long bytes = MessageAreaLayout.HEADER_BYTES - Long.BYTES + inlineBytes;
        layout.context.putSignal(
                at + Long.BYTES, slot, Long.BYTES, bytes, at, AtomicOp.SWAP, receiver.written, receiver.pe, false);
        unflushed = true;
    }

    /** Completes the header, and returns the heap offset of its slot. */
    private long nextSlot(Receiver receiver, long location, long length) {
        slot[MessageAreaLayout.LOCATION] = location;
        slot[MessageAreaLayout.FRAGMENT_BYTES] = length;
        receiver.eagerCredits[(int) ++receiver.written & (receiver.eagerCredits.length - 1)] = receiver.eager.used();
        return layout.slot(receiver.pe, layout.myPe, receiver.written);
    }
}
