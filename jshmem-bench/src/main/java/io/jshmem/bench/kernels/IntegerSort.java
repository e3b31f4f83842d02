package io.jshmem.bench.kernels;

import io.jshmem.LocalInts;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import java.util.Arrays;

/**
 * Bucket sort: each key goes to its owner, who sorts them by counting. A PE reserves room with a fetch-add and puts its
 * buckets there, or pushes each key to an aggregator.
 */
final class IntegerSort extends Kernel {

    /** The width of one PE's range of keys. */
    private static final int RANGE = 1 << 14;

    private final int[] ends;
    private int[] keys = {};
    private int[] bucketed = {};
    private int[] counts = {};
    private final int[] sorted;
    private final SymmetricIntArray inbox;
    private final SymmetricLongArray filled;
    private int mine;
    private Runnable pass = this::put;

    private IntegerSort(KernelContext context, int keyCount, long inboxLength) {
        super(context, keyCount);
        ends = new int[context.nPes()];
        inbox = context.ints(inboxLength);
        filled = context.longs(1);
        sorted = new int[keyCount + keyCount / 4];
    }

    static Kernel byPuts(KernelContext context, int keyCount) {
        IntegerSort sort = new IntegerSort(context, keyCount, 2L * keyCount);
        sort.drawKeys();
        return sort;
    }

    /** Every run draws its keys into new arrays, and the inbox has room for a very uneven distribution. */
    static Kernel withFreshArrays(KernelContext context, int keyCount) {
        IntegerSort sort = new IntegerSort(context, keyCount, 16L * keyCount);
        sort.pass = () -> {
            sort.drawKeys();
            sort.put();
        };
        return sort;
    }

    static Kernel byAggregator(KernelContext context, int keyCount) {
        IntegerSort sort = new IntegerSort(context, keyCount, 2L * keyCount);
        sort.drawKeys();
        LongAggregator keys =
                LongAggregator.create(context.shmem().world(), (_, key) -> sort.sorted[sort.mine++] = (int) key);
        context.onClose(keys::close);
        sort.pass = () -> sort.push(keys);
        return sort;
    }

    @Override
    void run() {
        pass.run();
    }

    /** The sync prevents keys of the next run from reaching a PE that is still in the barrier between two runs. */
    private void push(LongAggregator aggregator) {
        mine = 0;
        context.shmem().syncAll();
        for (int key : keys) {
            aggregator.push(key, key / RANGE);
        }
        aggregator.drain();
        int lowest = context.myPe() * RANGE;
        Arrays.fill(counts, 0);
        for (int i = 0; i < mine; i++) {
            counts[sorted[i] - lowest]++;
        }
        writeSorted();
    }

    private void put() {
        bucket();
        for (int step = 0; step < ends.length; step++) {
            int pe = (context.myPe() + step) % ends.length;
            int start = pe == 0 ? 0 : ends[pe - 1];
            int count = ends[pe] - start;
            inbox.put(filled.atomicFetchAdd(0, count, pe), bucketed, start, count, pe);
        }
        context.shmem().barrierAll();
        mine = (int) filled.getLocal(0);
        filled.setLocal(0, 0);
        countInbox();
        writeSorted();
        context.shmem().syncAll();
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

    private void drawKeys() {
        keys = new int[(int) items];
        bucketed = new int[keys.length];
        counts = new int[RANGE];
        int myPe = context.myPe();
        long bound = (long) RANGE * context.nPes();
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) below(random(myPe, i), bound);
        }
    }

    private void countInbox() {
        LocalInts received = inbox.local();
        int lowest = context.myPe() * RANGE;
        Arrays.fill(counts, 0);
        for (int i = 0; i < mine; i++) {
            counts[received.get(i) - lowest]++;
        }
    }

    private void writeSorted() {
        int lowest = context.myPe() * RANGE;
        for (int key = 0, next = 0; key < RANGE; next += counts[key++]) {
            Arrays.fill(sorted, next, next + counts[key], lowest + key);
        }
    }

    @Override
    void verify() {
        // Each key has a random weight. The sorted keys must weigh as much as those that were drawn.
        long difference = 0;
        for (int key : keys) {
            difference += random(0, key);
        }
        int previous = context.myPe() * RANGE;
        int end = previous + RANGE;
        for (int i = 0; i < mine; i++) {
            context.check(previous <= sorted[i] && sorted[i] < end, "a key is out of order or belongs to another PE");
            previous = sorted[i];
            difference -= random(0, previous);
        }
        context.checkSumIsZero(difference, "the sorted keys differ from those that were drawn");
    }
}
