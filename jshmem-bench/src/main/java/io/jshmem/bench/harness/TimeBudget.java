package io.jshmem.bench.harness;

/**
 * How much time a row gets.
 *
 * @param quick whether speed matters more than precision
 * @param samplingNs how long a row is sampled
 * @param samples the exact number of samples, or 0 to go by {@code samplingNs}
 * @param awaitsCompiler whether a warm-up waits for the compilers; without that a run checks results, but its times mean
 *     little
 */
public record TimeBudget(boolean quick, long samplingNs, int samples, boolean awaitsCompiler) {
    private static final long MS = 1_000_000;

    /** Returns the fewest samples, however slow the call. */
    public int minSamples() {
        return quick ? 2 : 5;
    }

    /** Returns the shortest warm-up of a row. */
    public long warmUpNs() {
        return samplingNs / 4;
    }

    /**
     * Returns how long a warm-up waits for the compilers. A quick run gives up sooner on a call that still takes
     * microseconds after running for a while, since the compilation tier of the loop hardly affects such a call.
     */
    long compilerTimeoutNs(double callNs, long ranNs) {
        return (!awaitsCompiler ? 0 : !quick ? 2000 : callNs > 2000 && ranNs > 20 * MS ? 150 : 500) * MS;
    }

    /**
     * Returns the call time above which reaching the compile threshold, some thousands of calls, would take too long.
     */
    long slowCallNs() {
        return quick ? 25_000 : 100_000;
    }

    /** Returns how long the first row of a slow call must run without giving the compilers work. */
    long slowWarmUpNs() {
        return 3 * samplingNs;
    }

    /** Returns how often a row is sampled before it is accepted although the compiler was at work. */
    int attempts() {
        return quick ? 2 : 4;
    }
}
