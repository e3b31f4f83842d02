package io.jshmem.runtime.network.protocol;

import static java.util.Objects.requireNonNull;

import io.jshmem.runtime.network.protocol.BufferPool.Buffer;
import io.jshmem.runtime.network.protocol.MessageHeader.Code;
import io.jshmem.runtime.network.stream.PeerStream;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes waiting to be written to one peer's stream, in order. Headers and small data are coalesced in a buffer. Larger
 * data is a body: it stays in its source memory until it reaches the head of the queue, so later messages can be queued
 * without waiting for it.
 */
final class SendQueue {
    /** The most data that is copied in behind its header. */
    static final int INLINE_BYTES = 16 << 10;

    private static final long NO_TICKET = -1;

    static final class Body extends IntrusiveQueue.Item<Body> {
        final StridedCursor data = new StridedCursor();

        /** How many bytes went through the buffer before it. */
        long position;

        /** What holds its data, if that is a gather's answer. */
        @Nullable
        IndexedOperation holder;
    }

    private final PeerStream stream;
    private final BufferPool buffers;
    private final IntrusiveQueue<Body> bodies;

    /** Holds the bytes from {@link #head} to {@link #tail}. Null while there are none. */
    private @Nullable Buffer buffer;

    private int head;
    private int tail;

    /** How many bytes have left the buffer. */
    private long drained;

    /** The bounce buffer, whose bytes are sent before all others. Null while there are none. */
    private @Nullable Buffer bounceBuffer;

    /** Its place in the pool's queue, while the first body waits for a bounce buffer. */
    private long ticket = NO_TICKET;

    private boolean refused;

    /** How many bodies were added, and how many of them are no longer needed. Both are read without the lock. */
    volatile long bodiesAdded;

    volatile long bodiesRead;

    SendQueue(PeerStream stream, BufferPool buffers) {
        this.stream = stream;
        this.buffers = buffers;
        this.bodies = new IntrusiveQueue<>(buffers.bodies);
    }

    boolean isEmpty() {
        return buffer == null && bounceBuffer == null && bodies.isEmpty();
    }

    /** Returns the bytes in the buffer. */
    int bufferedBytes() {
        return tail - head;
    }

    /** Tells whether enough is buffered to be worth a flush, and the stream did not refuse the last one. */
    boolean isBatchFull() {
        return bufferedBytes() >= buffers.batchBytes && !refused;
    }

    /** Tells whether the stream took less than the last flush offered. */
    boolean isRefused() {
        return refused;
    }

    /** Tries to make room for a header and this much data. Nothing is sent before {@link #commit}. */
    boolean tryClaim(int dataBytes) {
        int needed = MessageHeader.MAX_HEADER + dataBytes;
        return (buffer != null && tail + needed <= buffer.size()) || tryMakeRoom(needed);
    }

    /** Returns the most data that could be claimed if the queue were empty. */
    int maxDataBytes() {
        return capacity() - MessageHeader.MAX_HEADER;
    }

    private int capacity() {
        return !buffers.isExhausted() ? BufferPool.BYTES : buffer != null ? buffer.size() : BufferPool.SMALL_BYTES;
    }

    private boolean tryMakeRoom(int needed) {
        int capacity = capacity();
        if (bufferedBytes() + needed > capacity) {
            return false;
        }
        Buffer old = buffer;
        if (old == null || old.size() < capacity) {
            buffer = capacity == BufferPool.BYTES ? buffers.borrow() : buffers.borrowSmall();
        }
        if (old != null) {
            Memory.copy(old.segment, head, memory(), 0, bufferedBytes());
            tail -= head;
            head = 0;
            if (old.size() < capacity) {
                buffers.giveBack(old);
            }
        }
        return true;
    }

    /** Writes the header of the claimed message. Its data goes in {@link #memory}, at the offset returned. */
    int header(Code code, int detail, long a, long b, long c, long d) {
        MessageHeader.write(requireNonNull(buffer).bytes.clear(), tail, code, detail, a, b, c, d);
        return tail + code.header;
    }

    MemorySegment memory() {
        return requireNonNull(buffer).segment;
    }

    /** Ends the claimed message at this offset of {@link #memory}. */
    void commit(int end) {
        tail = end;
    }

    /** Adds a body to the last committed message, and returns its cursor to start. {@code holder} is released once it is sent. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes it.
    StridedCursor addBody(@Nullable IndexedOperation holder) {
        Body body = bodies.add();
        body.holder = holder;
        body.position = drained + bufferedBytes();
        bodiesAdded++;
        return body.data;
    }

    /** Gives the stream what it will take, and tells whether that was anything. */
    boolean flush() {
        int sent = 0;
        refused = false;
        while (!refused && sent < BufferPool.MAX_SPAN && !isEmpty()) {
            if (bounceBuffer != null) {
                sent += writeBounceBuffer(bounceBuffer);
            } else if (bodies.isEmpty()) {
                sent += writeBuffer(bufferedBytes());
            } else if (canWrite(bodies.first())) {
                sent += writeBody(bodies.first());
            } else {
                // The stream may have refused these bytes before, and then keeps room for them that other peers need.
                sent += writeBuffer(bytesBefore(bodies.first()));
                break;
            }
        }
        return sent > 0;
    }

    /** The bounce buffers in use are being sent to peers, which always keep receiving, so one will become free. */
    private boolean canWrite(Body body) {
        if (body.data.isRangeOf(buffers.heap)) {
            return true;
        }
        if (ticket == NO_TICKET) {
            ticket = buffers.queueForBounceBuffer();
        }
        return buffers.isGranted(ticket);
    }

    private int bytesBefore(Body body) {
        return (int) (body.position - drained);
    }

    private int writeBuffer(int bytes) {
        int taken = write(front(bytes), buffers.empty, 0);
        drain(taken);
        return taken;
    }

    private int writeBounceBuffer(Buffer bounce) {
        Body next = bodies.isEmpty() ? null : bodies.first();
        int taken = write(bounce.bytes, buffers.empty, next != null && next.position == drained ? next.data.left() : 0);
        if (!refused) {
            bounceBuffer = null;
            buffers.giveBack(bounce);
        }
        return taken;
    }

    private int writeBody(Body body) {
        StridedCursor data = body.data;
        int before = bytesBefore(body);
        int taken = 0;
        if (data.isRangeOf(buffers.heap)) {
            ByteBuffer span = buffers.spanToWrite(data.position(), data.left());
            taken = write(front(before), span, data.left() - span.remaining());
            drain(Math.min(before, taken));
            data.advance(Math.max(0, taken - before));
        } else {
            Buffer bounce = buffers.borrowGranted();
            ticket = NO_TICKET;
            bounceBuffer = bounce;
            if (before > 0) {
                Memory.copy(memory(), head, bounce.segment, 0, before);
                drain(before);
            }
            bounce.bytes
                    .clear()
                    .limit(before + data.pack(bounce.segment, before, buffers.bytesToPack(before, data.left())));
        }
        if (data.left() == 0) {
            if (body.holder != null) {
                buffers.indexed.give(body.holder);
                body.holder = null;
            }
            bodies.removeFirst();
            bodiesRead = bodies.firstNumber();
        }
        return taken;
    }

    /** Returns the first bytes of the buffer. */
    private ByteBuffer front(int bytes) {
        return buffer == null ? buffers.empty : buffer.bytes.limit(head + bytes).position(head);
    }

    private int write(ByteBuffer first, ByteBuffer second, long more) {
        int offered = first.remaining() + second.remaining();
        if (offered > 0) {
            stream.write(first, second, more);
        }
        int left = first.remaining() + second.remaining();
        refused = left > 0;
        return offered - left;
    }

    private void drain(int bytes) {
        drained += bytes;
        head += bytes;
        if (head == tail && buffer != null) {
            buffers.giveBack(buffer);
            buffer = null;
            head = 0;
            tail = 0;
        }
    }
}
