package io.jshmem.bench.kernels;

import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Run;
import java.util.Arrays;

/**
 * Atomic updates at random places of a table that is spread over the PEs: exclusive or into a large table (GUPS), or
 * counting in a small one (histogram). Every run goes on in the random stream.
 */
final class RandomUpdates extends Kernel {
    private static final int UPDATES = 1 << 15;

    private final SymmetricLongArray table;
    private final int bits;
    private final boolean counting;
    private long done;

    private RandomUpdates(Run run, int bits, boolean counting) {
        super(run, UPDATES);
        this.table = run.longs(1L << bits);
        this.bits = bits;
        this.counting = counting;
    }

    static Kernel gups(Run run) {
        return new RandomUpdates(run, 20, false);
    }

    static Kernel histogram(Run run) {
        return new RandomUpdates(run, 10, true);
    }

    @Override
    public void run() {
        int myPe = run.myPe();
        long places = table.length() * run.nPes();
        long mask = table.length() - 1;
        for (int update = 0; update < UPDATES; update++) {
            long value = random(myPe, done + update);
            long place = below(value, places);
            if (counting) {
                table.atomicInc(place & mask, (int) (place >> bits));
            } else {
                table.atomicXor(place & mask, value, (int) (place >> bits));
            }
        }
        done += UPDATES;
        run.shmem().barrierAll();
    }

    @Override
    public void verify() {
        long[] expected = new long[1 << bits];
        long places = table.length() * run.nPes();
        for (int pe = 0; pe < run.nPes(); pe++) {
            for (long update = 0; update < done; update++) {
                long value = random(pe, update);
                long place = below(value, places);
                if (place >> bits == run.myPe()) {
                    int index = (int) (place & (expected.length - 1));
                    expected[index] = counting ? expected[index] + 1 : expected[index] ^ value;
                }
            }
        }
        int wrong = Arrays.mismatch(expected, table.toArray());
        run.check(wrong < 0, "entry " + wrong + " differs from a serial replay of the updates");
    }
}
