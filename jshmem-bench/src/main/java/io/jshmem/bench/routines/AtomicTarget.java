package io.jshmem.bench.routines;

import java.util.SplittableRandom;

/** The target element and PE of each atomic call in a sample. */
final class AtomicTarget {
    static final int RANDOM_CALLS = 256;

    private final int indexMask;

    /** Its length is a power of two. */
    private final int[] pes;

    private AtomicTarget(int indexMask, int... pes) {
        this.indexMask = indexMask;
        this.pes = pes;
    }

    /** Every call goes to element 0 of {@code pe}. */
    static AtomicTarget oneElement(int pe) {
        return new AtomicTarget(0, pe);
    }

    /** Call {@code i} goes to element {@code i} of {@code pe}. */
    static AtomicTarget advancing(int pe) {
        return new AtomicTarget(-1, pe);
    }

    /** Calls go to element 0 of random PEs, in an order that depends only on the caller's number. */
    static AtomicTarget random(int caller, int nPes) {
        return new AtomicTarget(
                0, new SplittableRandom(caller).ints(RANDOM_CALLS, 0, nPes).toArray());
    }

    int index(int i) {
        return i & indexMask;
    }

    int pe(int i) {
        return pes[i & (pes.length - 1)];
    }
}
