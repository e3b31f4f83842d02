package io.jshmem.runtime.collective;

/**
 * One end's view of a ring buffer for medium-sized messages, which lets them skip the rendezvous. The receiver allocates it
 * when a channel first carries such a message. Both ends compute the same offset for each message from the sizes.
 */
final class EagerBuffer {
    static final int BYTES = 512 << 10;

    /** The ring holds the bytes not yet credited, a message, and the end that was too short for that message. */
    static final long LARGEST = BYTES / 4;

    static final long CREDIT_STEP = BYTES / 4;

    private final long offset;
    private long used;

    /** How far the sender has been told that the ring is free again. */
    long credited;

    EagerBuffer(long offset) {
        this.offset = offset;
    }

    /** Returns the heap offset of the next message, which never wraps around. */
    long place(long bytes) {
        long start = used % BYTES + bytes > BYTES ? Math.ceilDiv(used, BYTES) * BYTES : used;
        used = start + Math.ceilDiv(bytes, CollectiveGroup.LINE) * CollectiveGroup.LINE;
        return offset + start % BYTES;
    }

    /** Returns the bytes that messages have taken up since the start. */
    long used() {
        return used;
    }
}
