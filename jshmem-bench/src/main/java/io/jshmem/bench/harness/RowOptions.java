package io.jshmem.bench.harness;

import java.util.List;

/**
 * What the command line says about the rows of each benchmark.
 *
 * @param types the element types; none for each benchmark's usual ones
 * @param min the first size of a sweep, or 0 for its own
 * @param max the last size of a sweep, or 0 for its own
 * @param stride the stride of strided transfers, in elements
 * @param quick whether sweeps take long steps
 * @param headline whether sweeps use only their headline sizes
 * @param all whether every category runs, so that the longest sweeps end early
 * @param pair what {@link Pairing#of} takes
 */
public record RowOptions(
        List<CType> types, long min, long max, int stride, boolean quick, boolean headline, boolean all, String pair) {}
