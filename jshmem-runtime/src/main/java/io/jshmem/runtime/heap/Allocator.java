package io.jshmem.runtime.heap;

import java.util.Map;
import java.util.TreeMap;

/**
 * A first-fit allocator of offsets. It is deterministic, so equal calls on every PE give equal offsets, and its books are
 * on the Java heap, out of reach of a stray put. Not thread-safe.
 */
final class Allocator {
    /** Blocks are whole cache lines, so that two allocations never share one. */
    static final long GRANULE = 64;

    static final long NO_ROOM = -1;

    /** Free ranges, start to end. No two touch. */
    private final TreeMap<Long, Long> holes = new TreeMap<>();

    private long available;

    Allocator(long start, long bytes) {
        free(start, bytes);
    }

    long available() {
        return available;
    }

    long largestHole() {
        return holes.entrySet().stream()
                .mapToLong(hole -> hole.getValue() - hole.getKey())
                .max()
                .orElse(0);
    }

    /** Returns the offset of a block of one byte or more, or {@link #NO_ROOM}. */
    long allocate(long bytes, long alignment) {
        for (Map.Entry<Long, Long> hole : holes.entrySet()) {
            long start = roundUp(hole.getKey(), alignment);
            if (bytes <= hole.getValue() - start) {
                claim(start, bytes);
                return start;
            }
        }
        return NO_ROOM;
    }

    /** Takes exactly this range if all of it is free. */
    boolean claim(long start, long bytes) {
        Map.Entry<Long, Long> hole = holes.floorEntry(start);
        if (hole == null || bytes > hole.getValue() - start) {
            return false;
        }
        long end = start + roundUp(bytes, GRANULE);
        holes.remove(hole.getKey());
        if (hole.getKey() < start) {
            holes.put(hole.getKey(), start);
        }
        if (end < hole.getValue()) {
            holes.put(end, hole.getValue());
        }
        available -= end - start;
        return true;
    }

    void free(long start, long bytes) {
        if (bytes == 0) {
            return;
        }
        long end = start + roundUp(bytes, GRANULE);
        available += end - start;
        Long after = holes.remove(end);
        Map.Entry<Long, Long> before = holes.lowerEntry(start);
        holes.put(before != null && before.getValue() == start ? before.getKey() : start, after == null ? end : after);
    }

    static long roundUp(long value, long powerOfTwo) {
        return (value + powerOfTwo - 1) & -powerOfTwo;
    }
}
