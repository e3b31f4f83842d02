package io.jshmem.bench.kernels;

import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.bench.harness.Run;
import java.util.Arrays;
import java.util.function.Supplier;

/** Counts random keys into 100,000 bins per PE, by atomics or through an aggregator. Every run counts the same keys. */
final class HistogramKernel extends Kernel {
    private static final int UPDATES = 1 << 18;
    private static final int BINS = 100_000;

    private final int[] bins = new int[UPDATES];
    private final int[] owners = new int[UPDATES];
    private Runnable pass = () -> {};
    private Supplier<long[]> counts = () -> new long[0];
    private long runs;

    private HistogramKernel(Run run) {
        super(run, UPDATES);
        Arrays.setAll(bins, i -> (int) (key(run.myPe(), i) / run.nPes()));
        Arrays.setAll(owners, i -> (int) (key(run.myPe(), i) % run.nPes()));
    }

    static Kernel byAtomics(Run run) {
        HistogramKernel histogram = new HistogramKernel(run);
        SymmetricLongArray table = run.longs(BINS);
        histogram.counts = table::toArray;
        histogram.pass = () -> histogram.increment(table);
        return histogram;
    }

    static Kernel byAggregator(Run run) {
        HistogramKernel histogram = new HistogramKernel(run);
        long[] table = new long[BINS];
        LongAggregator aggregator = LongAggregator.create(run.shmem().world(), (_, bin) -> table[(int) bin]++);
        run.onClose(aggregator::close);
        histogram.counts = () -> table;
        histogram.pass = () -> histogram.push(aggregator);
        return histogram;
    }

    @Override
    public void run() {
        pass.run();
        runs++;
    }

    @Override
    public void verify() {
        long[] expected = new long[BINS];
        for (int pe = 0; pe < run.nPes(); pe++) {
            for (int i = 0; i < UPDATES; i++) {
                long key = key(pe, i);
                expected[(int) (key / run.nPes())] += key % run.nPes() == run.myPe() ? runs : 0;
            }
        }
        int wrong = Arrays.mismatch(expected, counts.get());
        run.check(wrong < 0, "bin " + wrong + " differs from a serial count");
    }

    private void increment(SymmetricLongArray table) {
        for (int i = 0; i < UPDATES; i++) {
            table.atomicInc(bins[i], owners[i]);
        }
        run.shmem().barrierAll();
    }

    private void push(LongAggregator aggregator) {
        for (int i = 0; i < UPDATES; i++) {
            aggregator.push(bins[i], owners[i]);
        }
        aggregator.drain();
    }

    private long key(int pe, int index) {
        return below(random(pe, index), (long) BINS * run.nPes());
    }
}
