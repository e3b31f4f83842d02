package io.jshmem;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Computes the members of a new team, as PE numbers in its parent team of {@code nPes} PEs. */
final class TeamMembership {
    private TeamMembership() {}

    static int[] strided(int nPes, int start, long stride, int size) {
        long last = start + (size - 1L) * stride;
        if (size < 1 || start < 0 || start >= nPes || last < 0 || last >= nPes || (stride == 0 && size > 1)) {
            throw new IllegalArgumentException("start " + start + ", stride " + stride + " and size " + size
                    + " do not name one or more different PEs within 0.." + (nPes - 1));
        }
        int[] members = new int[size];
        for (int i = 0; i < size; i++) {
            members[i] = (int) (start + i * stride);
        }
        return members;
    }

    static int[] row(int nPes, int xrange, int pe) {
        int start = pe - pe % xrange;
        return strided(nPes, start, 1, Math.min(xrange, nPes - start));
    }

    static int[] column(int nPes, int xrange, int pe) {
        int start = pe % xrange;
        return strided(nPes, start, xrange, Math.ceilDiv(nPes - start, xrange));
    }

    /** Returns the PEs of one color, by key and then by number, given each PE's color and key in turn. */
    static int[] colored(long[] colorsAndKeys, int color) {
        return IntStream.range(0, colorsAndKeys.length / 2)
                .filter(pe -> colorsAndKeys[2 * pe] == color)
                .boxed()
                .sorted(Comparator.comparingLong(pe -> colorsAndKeys[2 * pe + 1]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    static boolean contains(int[] members, int pe) {
        return Arrays.stream(members).anyMatch(member -> member == pe);
    }

    /** Tells whether {@code gap + i * stride} equals {@code j * otherStride} for some i and j below {@code count}. */
    static boolean stridesOverlap(long gap, long stride, long otherStride, long count) {
        long first = Math.max(0, Math.ceilDiv(-gap, stride));
        // The remainders repeat after otherStride steps.
        for (long i = first; i < count && i - first < otherStride; i++) {
            long at = gap + i * stride;
            if (at / otherStride >= count) {
                return false;
            }
            if (at % otherStride == 0) {
                return true;
            }
        }
        return false;
    }
}
