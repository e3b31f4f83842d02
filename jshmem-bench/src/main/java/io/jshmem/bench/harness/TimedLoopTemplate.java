package io.jshmem.bench.harness;

import io.jshmem.bench.harness.Operation.VoidOperation;
import org.jspecify.annotations.Nullable;

/** The code of the timed loop. It runs only as the copies that {@link TimedLoop#fresh} makes. */
@SuppressWarnings({"NullAway", "UnusedVariable"})
final class TimedLoopTemplate implements TimedLoop {
    /** Volatile and read for each call, so that no part of a call can be hoisted out of the loop. */
    private volatile @Nullable Operation call;

    /** The same call if it has no result. Its default method has one type profile for all lambdas, so it is not used. */
    private volatile @Nullable VoidOperation voidCall;

    private @Nullable Runnable then;

    /** Consumes the results. */
    private long sink;

    @Override
    public void load(Operation call, Runnable then) {
        this.then = then;
        this.call = call;
        this.voidCall = call instanceof VoidOperation noResult ? noResult : null;
    }

    @Override
    public void run(int from, int to) {
        // Only the optimizing compiler's escape analysis removes this array, which is how the sampler knows the tier.
        long[] sum = new long[1];
        if (voidCall != null) {
            for (int i = from; i < to; i++) {
                voidCall.run(i);
                then.run();
            }
        } else {
            for (int i = from; i < to; i++) {
                sum[0] += call.call(i);
                then.run();
            }
        }
        sink = sum[0];
    }
}
