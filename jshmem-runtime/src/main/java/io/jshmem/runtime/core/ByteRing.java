package io.jshmem.runtime.core;

/**
 * One end's position in a ring of bytes that a sender fills in its receiver's heap. Both ends work out the same place for each
 * message from the sizes alone. A message never wraps around.
 */
public final class ByteRing {
    /** Two cache lines, since some CPUs fetch them in pairs. */
    private static final int ALIGNMENT = 128;

    private final long offset;
    private final long capacity;
    private long used;
    private long credited;

    /** Describes a ring at a heap offset. Its capacity is a power of two, or 0. */
    public ByteRing(long offset, long capacity) {
        this.offset = offset;
        this.capacity = capacity;
    }

    /** Returns the heap offset of the next message, and moves past it. */
    public long place(long bytes) {
        long start = startOf(bytes);
        used = start + ((bytes + ALIGNMENT - 1) & -ALIGNMENT);
        return offset + (start & (capacity - 1));
    }

    /** Returns the credit that the sender needs before it writes a message of this size. */
    public long creditNeeded(long bytes) {
        return startOf(bytes) + bytes - capacity;
    }

    /** Returns the bytes that messages have taken since the start, which is the credit for all of them. */
    public long used() {
        return used;
    }

    /** Returns the bytes that the receiver has consumed since its last {@link #takeCredit}. */
    public long uncredited() {
        return used - credited;
    }

    /** Returns the credit to send now. */
    public long takeCredit() {
        credited = used;
        return credited;
    }

    private long startOf(long bytes) {
        return (used & (capacity - 1)) + bytes > capacity ? (used | (capacity - 1)) + 1 : used;
    }
}
