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
    /** A value, or data if any is left. */
    static final class Reply extends IntrusiveQueue.Item<Reply> {
        final StridedCursor data = new StridedCursor();
        long value;

        /** For a gather, the buffer that holds the data instead of the heap. */
        @Nullable
        IndexedOperation gathered;
    }

    /** Data up to this size is copied in behind its header, since the JDK allocates for each write that joins two buffers. */
    private static final int COPIED_BYTES = BufferPool.BYTES / 2;

    private final BufferPool buffers;
    private final IntrusiveQueue<Reply> queue;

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
        queue.add().value = value;
    }

    /** Adds an answer with data, and returns its cursor to start. {@code gathered} is released once that is sent. */
    StridedCursor addData(@Nullable IndexedOperation gathered) {
        Reply reply = queue.add();
        reply.gathered = gathered;
        return reply.data;
    }

    /** Moves as many answers as there is room for. */
    void moveTo(SendQueue sendQueue) {
        // The peer takes an answer to mean that its earlier writes are visible to all.
        VarHandle.fullFence();
        stuck = !queue.isEmpty();
        while (!queue.isEmpty()) {
            Reply reply = queue.first();
            long bytes = reply.data.left();
            int inline = bytes <= Math.min(COPIED_BYTES, sendQueue.maxDataBytes()) ? (int) bytes : 0;
            if (!sendQueue.tryClaim(inline)) {
                return;
            }
            long number = queue.firstNumber();
            if (bytes == 0) {
                sendQueue.commit(sendQueue.header(Code.VALUE, 0, number, reply.value, 0, 0));
            } else {
                int data = sendQueue.header(Code.DATA, 0, number, bytes, 0, 0);
                sendQueue.commit(data + inline);
                IndexedOperation gathered = reply.gathered;
                if (inline == 0) {
                    sendQueue.addBody(gathered).takeOver(reply.data);
                } else {
                    reply.data.pack(sendQueue.memory(), data, inline);
                    if (gathered != null) {
                        buffers.indexed.give(gathered);
                    }
                }
                reply.gathered = null;
            }
            stuck = false;
            queue.removeFirst();
        }
    }
}
