package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.Patch;

/**
 * Steps through the parts of a box that different PEs own, without allocating. Its fields are the arguments of a patch
 * transfer for the current part, in elements.
 */
final class PatchCursor {
    final Patch patch;
    final long[] localStrides;
    long index;
    long localOffset;
    int pe;

    /** A handler that runs while its thread waits in a transfer needs a cursor of its own. */
    boolean inUse;

    private final Partition partition;
    private final long[] extents;
    private final long[] strides;
    private final int[] first;
    private final int[] coordinates;
    private Box box;

    PatchCursor(Partition partition, ElementType type) {
        int dimensions = partition.grid.length;
        this.partition = partition;
        this.patch = new Patch(type);
        this.extents = new long[dimensions];
        this.strides = new long[dimensions];
        this.localStrides = new long[dimensions];
        this.first = new int[dimensions];
        this.coordinates = new int[dimensions];
        this.box = partition.bounds;
    }

    /** Moves to the first part of a box that has cells. {@link #localStrides} must say how the caller stores the box. */
    void start(Box box) {
        this.box = box;
        for (int d = 0; d < first.length; d++) {
            first[d] = partition.coordinateOf(d, box.lo[d]);
            coordinates[d] = first[d];
        }
        describePart();
    }

    /** Tells whether one PE owns the whole box. */
    boolean hasOnePart() {
        for (int d = 0; d < first.length; d++) {
            if (extents[d] != box.hi[d] - box.lo[d]) {
                return false;
            }
        }
        return true;
    }

    /** Moves to the next part, and tells whether there is one. */
    boolean next() {
        for (int d = first.length - 1; d >= 0; d--) {
            if (partition.starts[d][++coordinates[d]] < box.hi[d]) {
                describePart();
                return true;
            }
            coordinates[d] = first[d];
        }
        return false;
    }

    private void describePart() {
        index = 0;
        localOffset = 0;
        pe = 0;
        long stride = 1;
        for (int d = first.length - 1, pes = 1; d >= 0; pes *= partition.grid[d--]) {
            long blockLo = partition.starts[d][coordinates[d]];
            long blockHi = partition.starts[d][coordinates[d] + 1];
            long lo = Math.max(box.lo[d], blockLo);
            extents[d] = Math.min(box.hi[d], blockHi) - lo;
            strides[d] = stride;
            index += (lo - blockLo + partition.ghostWidth) * stride;
            localOffset += (lo - box.lo[d]) * localStrides[d];
            pe += coordinates[d] * pes;
            stride *= blockHi - blockLo + 2L * partition.ghostWidth;
        }
        patch.set(extents, strides, localStrides);
    }
}
