package io.jshmem.runtime.heap;

import io.jshmem.runtime.heap.FreeList.Hole;

/**
 * A first-fit allocator of offsets. It is deterministic, so equal calls on every PE give equal offsets, and its books are
 * on the Java heap, out of reach of a stray put. Not thread-safe.
 */
final class FirstFitAllocator {
    /** Blocks are whole cache lines, so that two allocations never share one. */
    static final long GRANULE = 64;

    static final long NO_ROOM = -1;

    /** No two touch. */
    private final FreeList holes = new FreeList();

    private long available;

    FirstFitAllocator(long start, long bytes) {
        free(start, bytes);
    }

    long available() {
        return available;
    }

    long largestHole() {
        return holes.largest();
    }

    /** Returns the offset of a block of one byte or more, or {@link #NO_ROOM}. */
    long allocate(long bytes, long alignment) {
        Hole hole = holes.firstFit(bytes, alignment);
        if (hole == null) {
            return NO_ROOM;
        }
        long start = roundUp(hole.start, alignment);
        claim(start, bytes);
        return start;
    }

    /** Takes exactly this range if all of it is free. */
    boolean claim(long start, long bytes) {
        Hole hole = holes.floor(start);
        if (hole == null || bytes > hole.end - start) {
            return false;
        }
        long end = start + roundUp(bytes, GRANULE);
        holes.remove(hole);
        if (hole.start < start) {
            holes.add(hole.start, start);
        }
        if (end < hole.end) {
            holes.add(end, hole.end);
        }
        available -= end - start;
        return true;
    }

    void free(long start, long bytes) {
        if (bytes == 0) {
            return;
        }
        long from = start;
        long to = start + roundUp(bytes, GRANULE);
        available += to - from;
        Hole after = holes.floor(to);
        if (after != null && after.start == to) {
            holes.remove(after);
            to = after.end;
        }
        Hole before = holes.floor(from);
        if (before != null && before.end == from) {
            holes.remove(before);
            from = before.start;
        }
        holes.add(from, to);
    }

    static long roundUp(long value, long powerOfTwo) {
        return (value + powerOfTwo - 1) & -powerOfTwo;
    }
}
