package io.jshmem.bench.routines;

/** Computing that touches no memory and calls no library. */
public final class Work {
    private Work() {}

    /** Makes so many steps of about 2 ns, and returns what they give. */
    public static long steps(int steps, long seed) {
        long state = seed | 1;
        for (int step = 0; step < steps; step++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        return state;
    }

    /** Keeps the core for this long. */
    static void lasting(long ns) {
        if (ns == 0) {
            return;
        }
        long start = System.nanoTime();
        while (System.nanoTime() - start < ns) {
            Thread.onSpinWait();
        }
    }
}
