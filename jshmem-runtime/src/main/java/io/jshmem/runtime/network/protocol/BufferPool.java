package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.core.ObjectPool;
import io.jshmem.runtime.network.stream.PeerStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The memory that streams read and write. All of a PE's links share it, and a link holds none while it has nothing to
 * send, so it does not grow with the number of peers.
 */
final class BufferPool {
    static final int BYTES = PeerStream.MAX_HEAD;

    /**
     * The maximum number of large buffers. The last few are reserved for bodies, since a send queue may need a bounce buffer
     * before it can release its own buffer.
     */
    static final int MAX_BUFFERS = 64;

    private static final int RESERVED_FOR_BODIES = 8;

    /** The limit per system call, and roughly per link and round. A larger one would delay the other links. */
    static final int MAX_SPAN = 512 << 10;

    /** When long transfers hold all large buffers, every other link still gets a buffer of this size for a few headers. */
    static final int SMALL_BYTES = 256;

    /**
     * A long write is cut into pieces that fill two of the kernel's largest packets, at an MTU of 1500 or 9000. At those
     * MTUs, uncut spans reach only a third of the speed under BBR. At loopback's MTU, uncut spans are faster.
     */
    private static final int PIECE = 122 << 10;

    private static final int MAX_MTU_FOR_PIECES = 16 << 10;

    private static final int WINDOW_SHIFT = 30;

    /** Two views of one piece of memory. */
    static final class Buffer {
        final ByteBuffer bytes;
        final MemorySegment segment;

        Buffer(int size) {
            bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
            segment = MemorySegment.ofBuffer(bytes);
        }

        int size() {
            return bytes.capacity();
        }
    }

    final MemorySegment heap;

    /** Small operations leave in batches of this size. */
    final int batchBytes;

    /** The receive buffer that all links share. */
    final Buffer receiveBuffer = new Buffer(BYTES);

    final ByteBuffer empty = ByteBuffer.allocateDirect(0);

    final IntrusiveQueue.Pool<PendingRequests.PendingRequest> requests =
            new IntrusiveQueue.Pool<>(PendingRequests.PendingRequest::new);
    final IntrusiveQueue.Pool<ReplyQueue.Reply> replies = new IntrusiveQueue.Pool<>(ReplyQueue.Reply::new);
    final IntrusiveQueue.Pool<SendQueue.Body> bodies = new IntrusiveQueue.Pool<>(SendQueue.Body::new);
    final ObjectPool<IndexedOperation> indexed = new ObjectPool<>(this::newIndexed, MAX_BUFFERS);

    private final ObjectPool<Buffer> large = new ObjectPool<>(() -> newBuffer(BYTES), MAX_BUFFERS);
    private final ObjectPool<Buffer> small = new ObjectPool<>(() -> newBuffer(SMALL_BYTES), Integer.MAX_VALUE);
    private final @Nullable ByteBuffer[] windows;
    private final int piece;
    private int inUse;
    private long tickets;
    private long grantedTickets;
    private long allocatedBytes = BYTES;

    BufferPool(MemorySegment heap, int mtu, int batchBytes) {
        this.batchBytes = batchBytes;
        this.heap = heap;
        this.piece = mtu <= MAX_MTU_FOR_PIECES ? PIECE : MAX_SPAN;
        this.windows = new ByteBuffer[(int) (heap.byteSize() >> WINDOW_SHIFT) + 1];
    }

    /** Tells whether the large buffers that are left, if any, are only for bodies. */
    boolean isExhausted() {
        return inUse >= MAX_BUFFERS - RESERVED_FOR_BODIES;
    }

    long bytes() {
        return allocatedBytes;
    }

    Buffer borrow() {
        inUse++;
        return large.take();
    }

    /**
     * Returns a ticket for one bounce buffer. Tickets are granted in order, or a link would wait for other links' whole
     * transfers, and its peer would seem silent.
     */
    long queueForBounceBuffer() {
        long ticket = tickets++;
        grantNextTicket();
        return ticket;
    }

    boolean isGranted(long ticket) {
        return ticket < grantedTickets;
    }

    /** Returns the buffer of a ticket that was granted. */
    Buffer borrowGranted() {
        return large.take();
    }

    private void grantNextTicket() {
        if (grantedTickets < tickets && inUse < MAX_BUFFERS) {
            grantedTickets++;
            inUse++;
        }
    }

    Buffer borrowSmall() {
        return small.take();
    }

    private Buffer newBuffer(int size) {
        allocatedBytes += size;
        return new Buffer(size);
    }

    void giveBack(Buffer buffer) {
        if (buffer.size() == SMALL_BYTES) {
            small.give(buffer);
        } else {
            inUse--;
            large.give(buffer);
            grantNextTicket();
        }
    }

    private IndexedOperation newIndexed() {
        IndexedOperation operation = new IndexedOperation();
        allocatedBytes += operation.data.byteSize();
        return operation;
    }

    /** Returns a {@link #span} for one write. A short remainder joins the last piece, which saves a system call. */
    ByteBuffer spanToWrite(long offset, long bytes) {
        return span(offset, bytes <= piece + piece / 8 ? bytes : piece);
    }

    /**
     * Returns how much of a body to pack into a bounce buffer that holds {@code used} bytes. Unless the rest fits, that is what
     * fills one of the kernel's largest packets, since a full buffer would need a second one for a few bytes.
     */
    int bytesToPack(int used, long left) {
        return used + left <= BYTES ? (int) left : Math.max(0, Math.min(BYTES, piece / 2) - used);
    }

    /** Returns the start of a range of the heap as a buffer, which is valid until the next call. */
    ByteBuffer span(long offset, long bytes) {
        int index = (int) (offset >> WINDOW_SHIFT);
        long base = (long) index << WINDOW_SHIFT;
        ByteBuffer window = windows[index];
        if (window == null) {
            window = heap.asSlice(base, Math.min(heap.byteSize() - base, (1L << WINDOW_SHIFT) + MAX_SPAN))
                    .asByteBuffer();
            windows[index] = window;
        }
        int start = (int) (offset - base);
        return window.limit(start + (int) Math.min(bytes, MAX_SPAN)).position(start);
    }
}
