package io.jshmem.runtime.udp;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The answers owed to one peer. They queue here because a handler that waited for room to send could deadlock with the
 * peer's. The queue cannot overflow, since the peer keeps no more requests open than it holds; a get is queued as its
 * range, not its data.
 */
final class Replies {
    private static final class Reply {
        final Blocks data = new Blocks();
        long value;
    }

    private final MemorySegment heap;
    private final Reply[] ring = new Reply[Requests.CAPACITY];
    private long added;
    private long sent;

    Replies(MemorySegment heap) {
        this.heap = heap;
        Arrays.setAll(ring, _ -> new Reply());
    }

    boolean hasRoom() {
        return added - sent < ring.length;
    }

    boolean isEmpty() {
        return added == sent;
    }

    void addValue(long value) {
        at(added++).value = value;
    }

    void addData(long offset, long stride, long block, long blocks) {
        at(added++).data.start(heap, offset, stride, block, blocks);
    }

    /** Writes about a datagram of answers, so that it leaves while the next is written. Tells whether it wrote any. */
    boolean send(Link link) {
        // The peer takes an answer to mean that its earlier writes are visible to all.
        VarHandle.fullFence();
        int most = Link.maxData(link.mtu);
        int written = 0;
        while (sent < added && written < most) {
            Reply reply = at(sent);
            int bytes = reply.data.isDone() ? 0 : reply.data.nextBytes(most);
            if (!link.tryClaim(bytes == 0 ? Message.Code.VALUE : Message.Code.DATA, bytes)) {
                break;
            }
            link.message.word(0, sent);
            if (bytes == 0) {
                link.message.word(1, reply.value);
            } else {
                reply.data.pack(link.message, bytes);
            }
            link.commit();
            written += bytes + 64;
            sent += reply.data.isDone() ? 1 : 0;
        }
        return written > 0;
    }

    private Reply at(long number) {
        return ring[(int) number & (Requests.CAPACITY - 1)];
    }
}
