package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The answers owed to one peer. They queue here because a handler that waited for room to send could deadlock with the
 * peer's. The queue is bounded, since the peer keeps no more requests open than {@link PendingRequests#CAPACITY}; a get is queued
 * as its range, not its data.
 */
final class ReplyQueue {
    /** A value, or with a block size above 0 a range of the heap. */
    static final class Reply extends IntrusiveQueue.Item<Reply> {
        long valueOrOffset;
        long stride;
        long block;
        long blocks;

        /** For a gather, the buffer that holds the range instead of the heap. */
        @Nullable
        IndexedOperation gathered;
    }

    /** Data up to this size is copied in behind its header, since the JDK allocates for each write that joins two buffers. */
    private static final int COPIED_BYTES = BufferPool.BYTES / 2;

    private final BufferPool buffers;
    private final IntrusiveQueue<Reply> queue;
    private final StridedCursor small = new StridedCursor();
    private boolean stuck;

    ReplyQueue(BufferPool buffers) {
        this.buffers = buffers;
        this.queue = new IntrusiveQueue<>(buffers.replies);
    }

    boolean hasRoom() {
        return queue.size() < PendingRequests.CAPACITY;
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Tells whether the last {@link #moveTo} had room for no answer at all. */
    boolean isStuck() {
        return stuck;
    }

    void addValue(long value) {
        addData(value, 0, 0, 0);
    }

    void addGathered(IndexedOperation gathered, int bytes) {
        addData(0, bytes, bytes, 1).gathered = gathered;
    }

    Reply addData(long offset, long stride, long block, long blocks) {
        Reply reply = queue.add();
        reply.valueOrOffset = offset;
        reply.stride = stride;
        reply.block = block;
        reply.blocks = blocks;
        return reply;
    }

    /** Moves as many answers as there is room for. */
    void moveTo(SendQueue sendQueue) {
        // The peer takes an answer to mean that its earlier writes are visible to all.
        VarHandle.fullFence();
        stuck = !queue.isEmpty();
        while (!queue.isEmpty()) {
            Reply reply = queue.first();
            long bytes = reply.block * reply.blocks;
            int inline = bytes <= Math.min(COPIED_BYTES, sendQueue.maxDataBytes()) ? (int) bytes : 0;
            if (!sendQueue.tryClaim(inline)) {
                return;
            }
            long number = queue.firstNumber();
            if (bytes == 0) {
                sendQueue.commit(sendQueue.header(Code.VALUE, 0, number, reply.valueOrOffset, 0, 0));
            } else {
                int data = sendQueue.header(Code.DATA, 0, number, bytes, 0, 0);
                sendQueue.commit(data + inline);
                IndexedOperation gathered = reply.gathered;
                StridedCursor source = inline > 0 ? small : sendQueue.addBody(gathered);
                source.start(
                        gathered != null ? gathered.data : buffers.heap,
                        reply.valueOrOffset,
                        reply.stride,
                        reply.block,
                        reply.blocks);
                source.pack(sendQueue.memory(), data, inline);
                if (gathered != null && inline > 0) {
                    buffers.indexed.give(gathered);
                }
                reply.gathered = null;
            }
            stuck = false;
            queue.removeFirst();
        }
    }
}
