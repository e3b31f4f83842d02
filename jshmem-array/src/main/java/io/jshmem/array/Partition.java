package io.jshmem.array;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Which PE owns which cells of an array. A PE's coordinates are its place in the grid of PEs. */
final class Partition {
    final Distribution distribution;
    final Box bounds;
    final int ghostWidth;
    final int[] grid;

    /** The first index of each block in each dimension, and then the dimension's length. */
    final long[][] starts;

    private final int nPes;

    Partition(Distribution distribution, int nPes) {
        this.distribution = distribution;
        this.bounds = distribution.bounds;
        this.ghostWidth = distribution.ghostWidth;
        this.grid = ProcessGrid.choose(distribution, nPes);
        this.nPes = nPes;
        this.starts = new long[grid.length][];
        Arrays.setAll(
                starts,
                d -> IntStream.rangeClosed(0, grid[d])
                        .mapToLong(part -> startOfPart(bounds.hi[d], grid[d], part))
                        .toArray());
    }

    /** Returns where one of several parts of a length starts, if they differ by at most 1 and the larger come first. */
    static long startOfPart(long length, int parts, int part) {
        return length / parts * part + Math.min(part, length % parts);
    }

    /** Returns the coordinate of the PEs that own an index of dimension {@code d}. */
    int coordinateOf(int d, long index) {
        int low = 0;
        for (int high = grid[d]; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (starts[d][middle] <= index) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    Box boxOf(int pe) {
        if (pe < 0 || pe >= nPes) {
            throw new IllegalArgumentException("PE " + pe + " is outside the job's 0.." + (nPes - 1));
        }
        Box box = new Box(new long[grid.length], new long[grid.length]);
        for (int d = grid.length - 1, rest = pe; d >= 0; rest /= grid[d--]) {
            box.lo[d] = starts[d][rest % grid[d]];
            box.hi[d] = starts[d][rest % grid[d] + 1];
        }
        return box;
    }

    /** Returns the cells that a PE stores, in row-major order and without gaps: its own, and its ghost cells. */
    Box storedBoxOf(int pe) {
        return boxOf(pe).grow(ghostWidth);
    }

    int ownerOf(long[] index) {
        if (!bounds.contains(index)) {
            throw new IndexOutOfBoundsException(
                    "the cell " + Arrays.toString(index) + " is outside the array's " + bounds);
        }
        int pe = 0;
        for (int d = 0; d < grid.length; d++) {
            pe = pe * grid[d] + coordinateOf(d, index[d]);
        }
        return pe;
    }
}
