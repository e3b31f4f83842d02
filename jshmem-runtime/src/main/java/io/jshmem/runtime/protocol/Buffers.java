package io.jshmem.runtime.protocol;

import io.jshmem.runtime.stream.PeerStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The memory that streams read and write. All of a PE's links share it, and a link holds none while it has nothing to
 * send, so it does not grow with the number of peers.
 */
final class Buffers {
    static final int BYTES = PeerStream.LONGEST_HEAD;

    /** The most buffers there are. The last ones are kept for bodies, which an outbox may have to stage to empty its own. */
    static final int MOST = 64;

    private static final int KEPT_FOR_BODIES = 8;

    /** The most that one system call moves, and about the most that a link does in a round. More would keep the rest waiting. */
    static final int LONGEST_SPAN = 512 << 10;

    private static final int WINDOW_SHIFT = 30;

    /** Two views of one piece of memory. */
    static final class Buffer {
        final ByteBuffer bytes = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder());
        final MemorySegment segment = MemorySegment.ofBuffer(bytes);
    }

    final MemorySegment heap;

    /** Where every link's arrivals are read. */
    final Buffer arrivals = new Buffer();

    final ByteBuffer nothing = ByteBuffer.allocateDirect(0);

    final Chain.Pool<Requests.Awaited> requests = new Chain.Pool<>(Requests.Awaited::new);
    final Chain.Pool<Replies.Reply> replies = new Chain.Pool<>(Replies.Reply::new);
    final Chain.Pool<Outbox.Body> bodies = new Chain.Pool<>(Outbox.Body::new);

    private final @Nullable ByteBuffer[] windows;
    private final Deque<Buffer> spare = new ArrayDeque<>();
    private final Deque<Indexed> spareIndexed = new ArrayDeque<>();
    private int lent;

    Buffers(MemorySegment heap) {
        this.heap = heap;
        this.windows = new ByteBuffer[(int) (heap.byteSize() >> WINDOW_SHIFT) + 1];
    }

    boolean isExhausted(boolean forBody) {
        return lent >= (forBody ? MOST : MOST - KEPT_FOR_BODIES);
    }

    long bytes() {
        return (1L + lent + spare.size()) * BYTES;
    }

    Buffer borrow() {
        lent++;
        Buffer buffer = spare.pollFirst();
        return buffer != null ? buffer : new Buffer();
    }

    void giveBack(Buffer buffer) {
        lent--;
        spare.addFirst(buffer);
    }

    Indexed borrowIndexed() {
        Indexed indexed = spareIndexed.pollFirst();
        return indexed != null ? indexed : new Indexed();
    }

    void giveBack(Indexed indexed) {
        if (spareIndexed.size() < MOST) {
            spareIndexed.addFirst(indexed);
        }
    }

    /** Returns the start of a range of the heap as a stream takes it. The buffer is good until the next call. */
    ByteBuffer span(long offset, long bytes) {
        int index = (int) (offset >> WINDOW_SHIFT);
        long base = (long) index << WINDOW_SHIFT;
        ByteBuffer window = windows[index];
        if (window == null) {
            window = heap.asSlice(base, Math.min(heap.byteSize() - base, (1L << WINDOW_SHIFT) + LONGEST_SPAN))
                    .asByteBuffer();
            windows[index] = window;
        }
        int start = (int) (offset - base);
        return window.limit(start + (int) Math.min(bytes, LONGEST_SPAN)).position(start);
    }
}
