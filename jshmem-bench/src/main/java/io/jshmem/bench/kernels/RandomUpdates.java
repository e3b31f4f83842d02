package io.jshmem.bench.kernels;

import io.jshmem.SymmetricLongArray;
import java.util.Arrays;

/**
 * Atomic updates at random places of a table that is spread over the PEs: exclusive or into a large table (GUPS), or
 * counting in a small one (histogram). Every run goes on in the random stream.
 */
final class RandomUpdates extends Kernel {
    private final int updates;

    private final SymmetricLongArray table;
    private final int bits;
    private final boolean counting;
    private long done;

    private RandomUpdates(KernelContext context, int updates, int bits, boolean counting) {
        super(context, updates);
        this.updates = updates;
        this.table = context.longs(1L << bits);
        this.bits = bits;
        this.counting = counting;
    }

    static Kernel gups(KernelContext context, int updates) {
        return new RandomUpdates(context, updates, 20, false);
    }

    static Kernel histogram(KernelContext context, int updates) {
        return new RandomUpdates(context, updates, 10, true);
    }

    @Override
    void run() {
        int myPe = context.myPe();
        long places = table.length() * context.nPes();
        long mask = table.length() - 1;
        for (int update = 0; update < updates; update++) {
            long value = random(myPe, done + update);
            long place = below(value, places);
            if (counting) {
                table.atomicInc(place & mask, (int) (place >> bits));
            } else {
                table.atomicXor(place & mask, value, (int) (place >> bits));
            }
        }
        done += updates;
        context.shmem().barrierAll();
    }

    @Override
    void verify() {
        long[] expected = new long[1 << bits];
        int myPe = context.myPe();
        long places = table.length() * context.nPes();
        for (int pe = 0; pe < context.nPes(); pe++) {
            for (long update = 0; update < done; update++) {
                long value = random(pe, update);
                long place = below(value, places);
                if (place >> bits == myPe) {
                    int index = (int) (place & (expected.length - 1));
                    expected[index] = counting ? expected[index] + 1 : expected[index] ^ value;
                }
            }
        }
        int wrong = Arrays.mismatch(expected, table.toArray());
        context.check(wrong < 0, "entry " + wrong + " differs from a serial replay of the updates");
    }
}
