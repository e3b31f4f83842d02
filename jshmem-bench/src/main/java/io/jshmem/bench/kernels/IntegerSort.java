package io.jshmem.bench.kernels;

import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.bench.harness.Run;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Bucket sort: each key goes to its owner, who sorts them by counting. A PE reserves room with a fetch-add and puts its
 * buckets there, or pushes each key to an aggregator.
 */
final class IntegerSort extends Kernel {
    private static final int KEYS = 1 << 16;

    /** The width of one PE's range of keys. */
    private static final int RANGE = 1 << 14;

    private final int[] keys;
    private final int[] bucketed = new int[KEYS];
    private final int[] ends;
    private final int[] counts = new int[RANGE];
    private final int[] sorted = new int[2 * KEYS];
    private final SymmetricIntArray inbox;
    private final SymmetricLongArray filled;
    private int mine;
    private Runnable pass = this::put;

    private IntegerSort(Run run) {
        super(run, KEYS);
        keys = keysOf(run.myPe()).toArray();
        ends = new int[run.nPes()];
        inbox = run.ints(sorted.length);
        filled = run.longs(1);
    }

    static Kernel byPuts(Run run) {
        return new IntegerSort(run);
    }

    static Kernel byAggregator(Run run) {
        IntegerSort sort = new IntegerSort(run);
        LongAggregator keys =
                LongAggregator.create(run.shmem().world(), (_, key) -> sort.sorted[sort.mine++] = (int) key);
        run.onClose(keys::close);
        sort.pass = () -> sort.push(keys);
        return sort;
    }

    @Override
    public void run() {
        pass.run();
    }

    /** The sync prevents keys of the next run from reaching a PE that is still in the barrier between two runs. */
    private void push(LongAggregator aggregator) {
        mine = 0;
        run.shmem().syncAll();
        for (int key : keys) {
            aggregator.push(key, key / RANGE);
        }
        aggregator.drain();
        sortByCounting();
    }

    private void put() {
        bucket();
        for (int step = 0; step < ends.length; step++) {
            int pe = (run.myPe() + step) % ends.length;
            int start = pe == 0 ? 0 : ends[pe - 1];
            int count = ends[pe] - start;
            inbox.put(filled.atomicFetchAdd(0, count, pe), bucketed, start, count, pe);
        }
        run.shmem().barrierAll();
        mine = (int) filled.getLocal(0);
        inbox.getLocal(0, sorted, 0, mine);
        filled.setLocal(0, 0);
        sortByCounting();
        run.shmem().syncAll();
    }

    private void bucket() {
        Arrays.fill(ends, 0);
        for (int key : keys) {
            ends[key / RANGE]++;
        }
        for (int pe = 0, start = 0; pe < ends.length; pe++) {
            int count = ends[pe];
            ends[pe] = start;
            start += count;
        }
        for (int key : keys) {
            bucketed[ends[key / RANGE]++] = key;
        }
    }

    private void sortByCounting() {
        int lowest = run.myPe() * RANGE;
        Arrays.fill(counts, 0);
        for (int i = 0; i < mine; i++) {
            counts[sorted[i] - lowest]++;
        }
        for (int key = 0, next = 0; key < RANGE; next += counts[key++]) {
            Arrays.fill(sorted, next, next + counts[key], lowest + key);
        }
    }

    @Override
    public void verify() {
        int[] expected = IntStream.range(0, run.nPes())
                .flatMap(this::keysOf)
                .filter(key -> key / RANGE == run.myPe())
                .sorted()
                .toArray();
        run.check(Arrays.equals(expected, Arrays.copyOf(sorted, mine)), "the keys differ from a serial sort");
    }

    private IntStream keysOf(int pe) {
        return IntStream.range(0, KEYS).map(i -> (int) below(random(pe, i), (long) RANGE * run.nPes()));
    }
}
