package io.jshmem.runtime.heap;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Free ranges in address order, kept in a treap. Each node stores the largest block that its subtree can provide at
 * each alignment in use, so the first range that fits is found in O(log n).
 */
final class FreeList {
    /** A free range. */
    static final class Range {
        final long start;
        final long end;
        private final int priority;
        private long[] maxRoom = {};
        private @Nullable Range lower;
        private @Nullable Range higher;

        private Range(long start, long end, int priority) {
            this.start = start;
            this.end = end;
            this.priority = priority;
        }

        private long room(long alignment) {
            return end - FirstFitAllocator.roundUp(start, alignment);
        }
    }

    private final SplittableRandom priorities = new SplittableRandom(1);
    private @Nullable Range root;

    /** A bit for each alignment that has been requested. */
    private long alignments = FirstFitAllocator.GRANULE;

    long largest() {
        return maxRoom(root, 0);
    }

    /** Returns the lowest range with room for so many bytes at an alignment, or null. */
    @Nullable
    Range firstFit(long bytes, long wanted) {
        long alignment = Math.max(FirstFitAllocator.GRANULE, wanted);
        if ((alignments & alignment) == 0) {
            alignments |= alignment;
            recountAll(root);
        }
        int index = Long.bitCount(alignments & (alignment - 1));
        Range range = root;
        while (range != null && (maxRoom(range.lower, index) >= bytes || range.room(alignment) < bytes)) {
            range = maxRoom(range.lower, index) >= bytes ? range.lower : range.higher;
        }
        return range;
    }

    /** Returns the last range that starts at or before an offset, or null. */
    @Nullable
    Range floor(long offset) {
        Range found = null;
        for (Range range = root; range != null; range = range.start <= offset ? range.higher : range.lower) {
            found = range.start <= offset ? range : found;
        }
        return found;
    }

    void add(long start, long end) {
        root = insert(root, new Range(start, end, priorities.nextInt()));
    }

    void remove(Range range) {
        root = without(root, range);
    }

    private Range insert(@Nullable Range tree, Range range) {
        if (tree == null) {
            return recount(range);
        }
        boolean low = range.start < tree.start;
        Range child = insert(low ? tree.lower : tree.higher, range);
        boolean rises = child.priority > tree.priority;
        if (low) {
            tree.lower = rises ? child.higher : child;
            child.higher = rises ? tree : child.higher;
        } else {
            tree.higher = rises ? child.lower : child;
            child.lower = rises ? tree : child.lower;
        }
        recount(tree);
        return rises ? recount(child) : tree;
    }

    private @Nullable Range without(@Nullable Range tree, Range range) {
        if (tree == null || tree == range) {
            return join(range.lower, range.higher);
        }
        if (range.start < tree.start) {
            tree.lower = without(tree.lower, range);
        } else {
            tree.higher = without(tree.higher, range);
        }
        return recount(tree);
    }

    private @Nullable Range join(@Nullable Range low, @Nullable Range high) {
        if (low == null || high == null) {
            return low == null ? high : low;
        }
        if (low.priority > high.priority) {
            low.higher = join(low.higher, high);
            return recount(low);
        }
        high.lower = join(low, high.lower);
        return recount(high);
    }

    private void recountAll(@Nullable Range tree) {
        if (tree != null) {
            recountAll(tree.lower);
            recountAll(tree.higher);
            recount(tree);
        }
    }

    private Range recount(Range range) {
        if (range.maxRoom.length != Long.bitCount(alignments)) {
            range.maxRoom = new long[Long.bitCount(alignments)];
        }
        int index = 0;
        for (long left = alignments; left != 0; left &= left - 1, index++) {
            range.maxRoom[index] = Math.max(
                    range.room(Long.lowestOneBit(left)),
                    Math.max(maxRoom(range.lower, index), maxRoom(range.higher, index)));
        }
        return range;
    }

    private static long maxRoom(@Nullable Range tree, int index) {
        return tree == null ? 0 : tree.maxRoom[index];
    }
}
