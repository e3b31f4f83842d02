package io.jshmem.array;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Chooses the number of PEs along each dimension of an array. */
final class ProcessGrid {
    /** Keeps rounding from deciding between grids of equal surface. */
    private static final double TOLERANCE = 1e-12;

    private final Distribution distribution;
    private final int[] candidate;
    private int @Nullable [] best;
    private double leastSurface = Double.MAX_VALUE;

    private ProcessGrid(Distribution distribution) {
        this.distribution = distribution;
        this.candidate = new int[distribution.grid.length];
    }

    /** Returns the grid with the least surface. Of equal ones it takes that which cuts the first dimensions most, as rows then stay long. */
    static int[] choose(Distribution distribution, int nPes) {
        ProcessGrid search = new ProcessGrid(distribution);
        search.extend(0, nPes, 0);
        if (search.best == null) {
            throw new IllegalArgumentException("the grid " + Arrays.toString(distribution.grid) + " does not fit "
                    + nPes + " PEs: its product must be " + nPes + ", and a 0 lets the library choose a number");
        }
        return search.best;
    }

    /** The blocks' faces across a dimension add up to 2 x cells x PEs / length, so the search compares the sums of PEs / length. */
    private void extend(int d, int pesLeft, double surface) {
        if (d == candidate.length) {
            if (pesLeft == 1 && surface < leastSurface * (1 - TOLERANCE)) {
                leastSurface = surface;
                best = candidate.clone();
            }
            return;
        }
        int fixed = distribution.grid[d];
        for (int pes = pesLeft; pes >= 1; pes--) {
            if (pesLeft % pes == 0 && (fixed == 0 || fixed == pes)) {
                candidate[d] = pes;
                extend(d + 1, pesLeft / pes, surface + pes / (double) Math.max(1, distribution.bounds.hi[d]));
            }
        }
    }
}
