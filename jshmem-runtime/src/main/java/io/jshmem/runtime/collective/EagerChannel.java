package io.jshmem.runtime.collective;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Messages, in order, to and from one peer of a group. Each end has a mailbox for the other:
 *
 * <pre>
 * | credits: how many of my messages, and of my landed bytes, the peer has taken | slot | slot | ...
 * slot = | stamp, sequence | payload |
 * </pre>
 *
 * A short payload shares a cache line with its sequence number, so a message costs one miss. Because a sender may run a
 * ring ahead, a root does not wait for its broadcast, and no collective needs a barrier to protect the mailboxes. Over
 * the network a larger payload goes to a {@link EagerBuffer}, or to a place that the receiver has invited it to.
 */
final class EagerChannel {
    private static final int SLOTS = 16;
    private static final int HEADER = Long.BYTES;
    private static final int LANDED_CREDIT = Long.BYTES;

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
    private @Nullable EagerBuffer outgoing;
    private @Nullable EagerBuffer incoming;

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

    /** Tells whether a message of this size can be sent without an invitation. */
    boolean carriesOut(long bytes) {
        return bytes <= payload || (outgoing != null && bytes <= EagerBuffer.LARGEST);
    }

    /** Tells whether a message of this size comes without an invitation. */
    boolean carriesIn(long bytes) {
        return bytes <= payload || (incoming != null && bytes <= EagerBuffer.LARGEST);
    }

    /** Sends bytes of a primitive array or a segment, of a size that the lane {@linkplain #carriesOut carries}. */
    void send(Object local, long localOffset, long bytes) {
        long slot = nextSlot();
        long place = bytes <= payload ? slot + HEADER : land(requireNonNull(outgoing), bytes);
        core.putSignal(place, local, localOffset, bytes, slot, AtomicOp.SWAP, work.stamped(sent), peer, true);
    }

    void sendWord(long value) {
        word[0] = value;
        send(word, 0, Long.BYTES);
    }

    /** Waits for the next message and returns its payload's offset in this PE's heap, good until {@link #release}. */
    long receive(long bytes) {
        long slot = slot(ours, taken);
        work.await(work.heap, slot, work.stamped(taken + 1), mapped);
        return bytes <= payload ? slot + HEADER : requireNonNull(incoming).place(bytes);
    }

    void release() {
        // Not signals: over the network a credit can wait for a packet that leaves anyway.
        boolean due = ++taken % (SLOTS / 2) == 0;
        if (due) {
            core.fence();
            core.store(theirs, Long.BYTES, taken, peer);
        }
        if (incoming != null && incoming.used() - incoming.credited >= (due ? 1 : EagerBuffer.CREDIT_STEP)) {
            incoming.credited = incoming.used();
            core.store(theirs + LANDED_CREDIT, Long.BYTES, incoming.credited, peer);
        }
    }

    long receiveWord() {
        long value = Memory.load(work.heap, receive(Long.BYTES), Long.BYTES);
        release();
        return value;
    }

    /**
     * Invites a message that the lane does not carry. If a landing would carry it, this sets one aside where there is
     * memory for it, and the message goes there. Tells whether it goes to {@code dest}.
     */
    boolean invite(long dest, long bytes) {
        long offset = bytes <= EagerBuffer.LARGEST ? work.tryKeep(EagerBuffer.BYTES) : CollectiveWorkspace.NO_MEMORY;
        if (offset == CollectiveWorkspace.NO_MEMORY) {
            sendWord(dest);
            return true;
        }
        incoming = new EagerBuffer(offset);
        sendWord(~offset);
        return false;
    }

    /** Waits for an invitation, and sends a range of the heap where that says. */
    void sendInvited(long source, long bytes) {
        long dest = receiveWord();
        if (dest < 0) {
            outgoing = new EagerBuffer(~dest);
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

    private long land(EagerBuffer landing, long bytes) {
        long place = landing.place(bytes);
        work.awaitCredit(ours + LANDED_CREDIT, landing.used() - EagerBuffer.BYTES, mapped);
        return place;
    }

    private long slot(long mailbox, long sequence) {
        return mailbox + CollectiveGroup.LINE + (sequence & (SLOTS - 1)) * slotBytes;
    }
}
