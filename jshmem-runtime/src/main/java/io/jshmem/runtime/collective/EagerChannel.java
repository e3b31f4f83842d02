package io.jshmem.runtime.collective;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.core.ByteRing;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Messages, in order, to and from one peer of a group. Each end has a mailbox for the other:
 *
 * <pre>
 * | credits: how many of my messages, and of my buffered bytes, the peer has taken | slot | slot | ...
 * slot = | stamp, sequence | payload |
 * </pre>
 *
 * A short payload shares a cache line with its sequence number, so a message costs one miss. Because a sender may run a
 * whole ring ahead, a root does not wait for its broadcast, and no collective needs a barrier to protect the mailboxes. Over
 * the network a larger payload goes to an eager buffer, or by rendezvous to an offset that the receiver names.
 */
final class EagerChannel {
    private static final int SLOTS = 16;
    private static final int HEADER = Long.BYTES;
    private static final int BUFFER_CREDIT = Long.BYTES;

    /** An eager buffer holds the bytes not yet credited, a message, and the end that was too short for that message. */
    private static final int BUFFER_BYTES = 512 << 10;

    private static final long MAX_BUFFERED = BUFFER_BYTES / 4;
    private static final long CREDIT_STEP = BUFFER_BYTES / 4;

    final int peer;

    /** Whether the peer's heap is mapped here. */
    final boolean mapped;

    private final CollectiveWorkspace work;
    private final ContextCore core;
    private final int payload;
    private final long slotBytes;
    private final long ours;
    private final long theirs;
    private final long[] word = new long[1];
    private long sent;
    private long credit;
    private long taken;
    private @Nullable ByteRing outgoing;
    private @Nullable ByteRing incoming;

    EagerChannel(
            CollectiveWorkspace work, ContextCore core, int peer, boolean mapped, int payload, long ours, long theirs) {
        this.work = work;
        this.core = core;
        this.peer = peer;
        this.mapped = mapped;
        this.payload = payload;
        this.slotBytes = slotBytes(payload);
        this.ours = ours;
        this.theirs = theirs;
    }

    static long mailboxBytes(int payload) {
        return CollectiveGroup.LINE + SLOTS * slotBytes(payload);
    }

    private static long slotBytes(int payload) {
        return payload + 64L;
    }

    /** Tells whether a message of this size is sent eagerly, without a rendezvous. */
    boolean sendsEagerly(long bytes) {
        return bytes <= payload || (outgoing != null && bytes <= MAX_BUFFERED);
    }

    /** Tells whether a message of this size is received eagerly, without a rendezvous. */
    boolean receivesEagerly(long bytes) {
        return bytes <= payload || (incoming != null && bytes <= MAX_BUFFERED);
    }

    /** Sends bytes of a primitive array or a segment. The size must be {@linkplain #sendsEagerly eager}. */
    void send(Object local, long localOffset, long bytes) {
        long slot = nextSlot();
        long place = bytes <= payload ? slot + HEADER : reserve(requireNonNull(outgoing), bytes);
        core.putSignal(place, local, localOffset, bytes, slot, AtomicOp.SWAP, work.stamped(sent), peer, true);
    }

    void sendWord(long value) {
        word[0] = value;
        send(word, 0, Long.BYTES);
    }

    /** Waits for the next message and returns its payload's offset in this PE's heap, valid until {@link #release}. */
    long receive(long bytes) {
        long slot = slot(ours, taken);
        work.await(work.heap, slot, work.stamped(taken + 1), mapped);
        return bytes <= payload ? slot + HEADER : requireNonNull(incoming).place(bytes);
    }

    void release() {
        // Plain stores instead of signals, so that over the network a credit is coalesced with the next packet.
        boolean due = ++taken % (SLOTS / 2) == 0;
        if (due) {
            core.fence();
            core.store(theirs, Long.BYTES, taken, peer);
        }
        if (incoming != null && incoming.uncredited() >= (due ? 1 : CREDIT_STEP)) {

            core.store(theirs + BUFFER_CREDIT, Long.BYTES, incoming.takeCredit(), peer);
        }
    }

    long receiveWord() {
        long value = Memory.load(work.heap, receive(Long.BYTES), Long.BYTES);
        release();
        return value;
    }

    /**
     * The receiver's side of a rendezvous: tells the sender where to put its message. If the message fits an eager buffer
     * and there is memory for one, it allocates that buffer and names it instead of {@code dest}. Tells whether the message
     * goes to {@code dest}.
     */
    boolean sendClearToSend(long dest, long bytes) {
        long offset = bytes <= MAX_BUFFERED ? work.tryKeep(BUFFER_BYTES) : CollectiveWorkspace.NO_MEMORY;
        if (offset == CollectiveWorkspace.NO_MEMORY) {
            sendWord(dest);
            return true;
        }
        incoming = new ByteRing(offset, BUFFER_BYTES);
        sendWord(~offset);
        return false;
    }

    /** The sender's side of a rendezvous: waits for the receiver's offset, and puts a range of the heap there. */
    void sendRendezvous(long source, long bytes) {
        long dest = receiveWord();
        if (dest < 0) {
            outgoing = new ByteRing(~dest, BUFFER_BYTES);
            send(work.heap, source, bytes);
        } else {
            long slot = nextSlot();
            core.putSignal(dest, work.heap, source, bytes, slot, AtomicOp.SWAP, work.stamped(sent), peer, true);
        }
    }

    private long nextSlot() {
        if (sent - credit >= SLOTS) {
            credit = work.awaitCredit(ours, sent - SLOTS + 1, mapped);
        }
        return slot(theirs, sent++);
    }

    private long reserve(ByteRing buffer, long bytes) {
        long place = buffer.place(bytes);
        work.awaitCredit(ours + BUFFER_CREDIT, buffer.used() - BUFFER_BYTES, mapped);
        return place;
    }

    private long slot(long mailbox, long sequence) {
        return mailbox + CollectiveGroup.LINE + (sequence & (SLOTS - 1)) * slotBytes;
    }
}
