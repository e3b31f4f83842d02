package io.jshmem.bench.harness;

import java.util.function.IntConsumer;

/**
 * One round of a row's untimed verification. The timed calls repeat the same data, so a library that dropped most of
 * them would still leave the right result. Here every call has fresh data and is checked.
 */
@FunctionalInterface
public interface Verification {
    /**
     * Runs a round on every PE, after a barrier.
     *
     * @param round counts from 1
     * @param calls on a calling PE makes the given number of calls, through the timed loop, and what follows them in a sample
     */
    void run(int round, IntConsumer calls);
}
