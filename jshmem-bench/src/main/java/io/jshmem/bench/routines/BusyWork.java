package io.jshmem.bench.routines;

/** Computing that touches no memory and calls no library. */
public final class BusyWork {
    private BusyWork() {}

    /** Computes for {@code steps} steps of about 2 ns each, and returns the result. */
    public static long steps(int steps, long seed) {
        long state = seed | 1;
        for (int step = 0; step < steps; step++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        return state;
    }

    /** Spins for {@code ns} nanoseconds. */
    static void spin(long ns) {
        if (ns == 0) {
            return;
        }
        long start = System.nanoTime();
        while (System.nanoTime() - start < ns) {
            Thread.onSpinWait();
        }
    }
}
