package io.jshmem.runtime.heap;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Free ranges in address order, as a treap in which each node knows the most room that its subtree has at each alignment in
 * use. So the first range that fits is found in O(log n), however many do not.
 */
final class FreeList {
    /** A free range. */
    static final class Hole {
        final long start;
        final long end;
        private final int priority;
        private long[] mostRoom = {};
        private @Nullable Hole lower;
        private @Nullable Hole higher;

        private Hole(long start, long end, int priority) {
            this.start = start;
            this.end = end;
            this.priority = priority;
        }

        private long room(long alignment) {
            return end - FirstFitAllocator.roundUp(start, alignment);
        }
    }

    private final SplittableRandom priorities = new SplittableRandom(1);
    private @Nullable Hole root;

    /** The alignments that have been asked for, a bit each. */
    private long alignments = FirstFitAllocator.GRANULE;

    long largest() {
        return mostRoom(root, 0);
    }

    /** Returns the lowest range with room for so many bytes at an alignment, or null. */
    @Nullable
    Hole firstFit(long bytes, long wanted) {
        long alignment = Math.max(FirstFitAllocator.GRANULE, wanted);
        if ((alignments & alignment) == 0) {
            alignments |= alignment;
            recountAll(root);
        }
        int index = Long.bitCount(alignments & (alignment - 1));
        Hole hole = root;
        while (hole != null && (mostRoom(hole.lower, index) >= bytes || hole.room(alignment) < bytes)) {
            hole = mostRoom(hole.lower, index) >= bytes ? hole.lower : hole.higher;
        }
        return hole;
    }

    /** Returns the last range that starts at or before an offset, or null. */
    @Nullable
    Hole floor(long offset) {
        Hole found = null;
        for (Hole hole = root; hole != null; hole = hole.start <= offset ? hole.higher : hole.lower) {
            found = hole.start <= offset ? hole : found;
        }
        return found;
    }

    void add(long start, long end) {
        root = insert(root, new Hole(start, end, priorities.nextInt()));
    }

    void remove(Hole hole) {
        root = without(root, hole);
    }

    private Hole insert(@Nullable Hole tree, Hole hole) {
        if (tree == null) {
            return recount(hole);
        }
        boolean low = hole.start < tree.start;
        Hole child = insert(low ? tree.lower : tree.higher, hole);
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

    private @Nullable Hole without(@Nullable Hole tree, Hole hole) {
        if (tree == null || tree == hole) {
            return join(hole.lower, hole.higher);
        }
        if (hole.start < tree.start) {
            tree.lower = without(tree.lower, hole);
        } else {
            tree.higher = without(tree.higher, hole);
        }
        return recount(tree);
    }

    private @Nullable Hole join(@Nullable Hole low, @Nullable Hole high) {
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

    private void recountAll(@Nullable Hole tree) {
        if (tree != null) {
            recountAll(tree.lower);
            recountAll(tree.higher);
            recount(tree);
        }
    }

    private Hole recount(Hole hole) {
        if (hole.mostRoom.length != Long.bitCount(alignments)) {
            hole.mostRoom = new long[Long.bitCount(alignments)];
        }
        int index = 0;
        for (long left = alignments; left != 0; left &= left - 1, index++) {
            hole.mostRoom[index] = Math.max(
                    hole.room(Long.lowestOneBit(left)),
                    Math.max(mostRoom(hole.lower, index), mostRoom(hole.higher, index)));
        }
        return hole;
    }

    private static long mostRoom(@Nullable Hole tree, int index) {
        return tree == null ? 0 : tree.mostRoom[index];
    }
}
