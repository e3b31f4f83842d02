package io.jshmem.runtime.heap;

import io.jshmem.runtime.heap.FreeList.Range;

/**
 * A first-fit allocator of offsets. It is deterministic, so equal calls on every PE give equal offsets. Its metadata is
 * on the Java heap, where a stray put cannot corrupt it. Not thread-safe.
 */
final class FirstFitAllocator {
    /** Blocks are whole cache lines, so that two allocations never share one. */
    static final long GRANULE = 64;

    static final long NO_ROOM = -1;

    /** Adjacent free ranges are always merged. */
    private final FreeList freeRanges = new FreeList();

    private long available;

    FirstFitAllocator(long start, long bytes) {
        free(start, bytes);
    }

    long available() {
        return available;
    }

    long largestFreeRange() {
        return freeRanges.largest();
    }

    /** Returns the offset of a block of one byte or more, or {@link #NO_ROOM}. */
    long allocate(long bytes, long alignment) {
        Range range = freeRanges.firstFit(bytes, alignment);
        if (range == null) {
            return NO_ROOM;
        }
        long start = roundUp(range.start, alignment);
        claim(start, bytes);
        return start;
    }

    /** Allocates exactly this range, if all of it is free. */
    boolean claim(long start, long bytes) {
        Range range = freeRanges.floor(start);
        if (range == null || bytes > range.end - start) {
            return false;
        }
        long end = start + roundUp(bytes, GRANULE);
        freeRanges.remove(range);
        if (range.start < start) {
            freeRanges.add(range.start, start);
        }
        if (end < range.end) {
            freeRanges.add(end, range.end);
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
        Range after = freeRanges.floor(to);
        if (after != null && after.start == to) {
            freeRanges.remove(after);
            to = after.end;
        }
        Range before = freeRanges.floor(from);
        if (before != null && before.end == from) {
            freeRanges.remove(before);
            from = before.start;
        }
        freeRanges.add(from, to);
    }

    static long roundUp(long value, long powerOfTwo) {
        return (value + powerOfTwo - 1) & -powerOfTwo;
    }
}
