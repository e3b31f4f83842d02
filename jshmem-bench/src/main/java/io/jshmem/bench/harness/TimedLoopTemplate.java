package io.jshmem.bench.harness;

import org.jspecify.annotations.Nullable;

/** The code of the timed loop. It runs only as the copies that {@link TimedLoopFactory} makes. */
@SuppressWarnings({"NullAway", "UnusedVariable"})
final class TimedLoopTemplate implements TimedLoop {
    /** Volatile and read for each call, so that no part of a call can be hoisted out of the loop. */
    private volatile @Nullable Operation call;

    private @Nullable Runnable then;

    /** Consumes the results. */
    private long sink;

    @Override
    public void load(Operation call, Runnable then) {
        this.then = then;
        this.call = call;
    }

    @Override
    public void run(int from, int to) {
        // Only the optimizing compiler's escape analysis removes this array, which is how the sampler knows the tier.
        long[] sum = new long[1];
        for (int i = from; i < to; i++) {
            Operation operation = call;
            // The default method of VoidOperation has one type profile for all lambdas, so it must not be timed.
            if (operation instanceof Operation.VoidOperation noResult) {
                noResult.run(i);
            } else {
                sum[0] += operation.call(i);
            }
            then.run();
        }
        sink = sum[0];
    }
}
