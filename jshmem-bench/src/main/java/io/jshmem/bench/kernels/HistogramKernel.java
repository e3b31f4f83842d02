package io.jshmem.bench.kernels;

import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import java.util.function.Supplier;

/** Counts random keys into 100,000 bins per PE, by atomics or through an aggregator. Every run counts the same keys. */
final class HistogramKernel extends Kernel {

    private static final int BINS = 100_000;

    private final int[] bins;
    private final int[] owners;
    private Runnable pass = () -> {};
    private Supplier<long[]> counts = () -> new long[0];
    private long runs;

    private HistogramKernel(KernelContext context, int updates) {
        super(context, updates);
        bins = new int[updates];
        owners = new int[updates];
        int myPe = context.myPe();
        int nPes = context.nPes();
        for (int i = 0; i < updates; i++) {
            int key = (int) below(random(myPe, i), (long) BINS * nPes);
            bins[i] = key / nPes;
            owners[i] = key % nPes;
        }
    }

    static Kernel byAtomics(KernelContext context, int updates) {
        HistogramKernel histogram = new HistogramKernel(context, updates);
        SymmetricLongArray table = context.longs(BINS);
        histogram.counts = table::toArray;
        histogram.pass = () -> histogram.increment(table);
        return histogram;
    }

    static Kernel byAggregator(KernelContext context, int updates) {
        HistogramKernel histogram = new HistogramKernel(context, updates);
        long[] table = new long[BINS];
        LongAggregator aggregator = LongAggregator.create(context.shmem().world(), (_, bin) -> table[(int) bin]++);
        context.onClose(aggregator::close);
        histogram.counts = () -> table;
        histogram.pass = () -> histogram.push(aggregator);
        return histogram;
    }

    @Override
    void run() {
        pass.run();
        runs++;
    }

    @Override
    void verify() {
        // Each bin has a random weight. The counts must weigh as much as the updates that were sent.
        long difference = 0;
        for (int i = 0; i < bins.length; i++) {
            difference += runs * random(owners[i], bins[i]);
        }
        long[] table = counts.get();
        for (int bin = 0; bin < BINS; bin++) {
            difference -= table[bin] * random(context.myPe(), bin);
        }
        context.checkSumIsZero(difference, "the counts differ from the updates");
    }

    private void increment(SymmetricLongArray table) {
        for (int i = 0; i < bins.length; i++) {
            table.atomicInc(bins[i], owners[i]);
        }
        context.shmem().barrierAll();
    }

    private void push(LongAggregator aggregator) {
        for (int i = 0; i < bins.length; i++) {
            aggregator.push(bins[i], owners[i]);
        }
        aggregator.drain();
    }
}
