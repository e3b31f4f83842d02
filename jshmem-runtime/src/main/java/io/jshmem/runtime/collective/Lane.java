package io.jshmem.runtime.collective;

import io.jshmem.SignalOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;

/**
 * Small messages, in order, to and from one peer of a group. Each end has a mailbox for the other:
 *
 * <pre>
 * | credit: how many of my messages the peer has taken | slot | slot | ...      slot = | sequence | payload |
 * </pre>
 *
 * A short payload shares a cache line with its sequence number, so a message costs one miss. Because a sender may run a
 * ring ahead, a root does not wait for its broadcast, and no collective needs a barrier to protect the mailboxes.
 */
final class Lane {
    private static final int SLOTS = 16;
    private static final int HEADER = Long.BYTES;

    final int peer;

    /** Whether the peer's heap is mapped here. */
    final boolean mapped;

    private final Workspace work;
    private final ContextCore core;
    private final long slotBytes;
    private final long ours;
    private final long theirs;
    private final long[] word = new long[1];
    private long sent;
    private long credit;
    private long taken;

    Lane(Workspace work, ContextCore core, int peer, boolean mapped, int payload, long ours, long theirs) {
        this.work = work;
        this.core = core;
        this.peer = peer;
        this.mapped = mapped;
        this.slotBytes = slotBytes(payload);
        this.ours = ours;
        this.theirs = theirs;
    }

    static long mailboxBytes(int payload) {
        return Group.LINE + SLOTS * slotBytes(payload);
    }

    private static long slotBytes(int payload) {
        return payload + 64L;
    }

    /** Sends bytes of a primitive array or a segment. */
    void send(Object local, long localOffset, long bytes) {
        if (sent - credit >= SLOTS) {
            credit = work.await(work.heap, ours, sent - SLOTS + 1);
        }
        long slot = slot(theirs, sent++);
        core.putSignal(slot + HEADER, local, localOffset, bytes, slot, SignalOp.SET, sent, peer);
    }

    void sendWord(long value) {
        word[0] = value;
        send(word, 0, Long.BYTES);
    }

    /** Waits for the next message and returns its payload's offset in this PE's heap, good until {@link #release}. */
    long receive() {
        long slot = slot(ours, taken);
        work.await(work.heap, slot, taken + 1);
        return slot + HEADER;
    }

    void release() {
        if (++taken % (SLOTS / 2) == 0) {
            // Not a signal: over the network a credit can wait for a datagram that leaves anyway.
            core.fence();
            core.store(theirs, Long.BYTES, taken, peer);
        }
    }

    long receiveWord() {
        long value = Memory.load(work.heap, receive(), Long.BYTES);
        release();
        return value;
    }

    private long slot(long mailbox, long sequence) {
        return mailbox + Group.LINE + (sequence & (SLOTS - 1)) * slotBytes;
    }
}
