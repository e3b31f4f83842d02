package io.jshmem.bench.kernels;

import io.jshmem.LocalLongs;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongPairAggregator;

/** {@code result[i] = table[index[i]]}, for random indices into a table that is spread over the PEs. */
final class IndexGather extends Kernel {

    private static final int ENTRIES = 1 << 17;

    private final SymmetricLongArray table;
    private final long[] indices;
    private final long[] result;

    private Runnable pass = this::get;

    private IndexGather(KernelContext context, int gets) {
        super(context, gets);
        indices = new long[gets];
        result = new long[gets];
        table = context.longs(ENTRIES);
        int myPe = context.myPe();
        LocalLongs entries = table.local();
        for (int i = 0; i < ENTRIES; i++) {
            entries.set(i, entry((long) myPe * ENTRIES + i));
        }
        long allEntries = (long) ENTRIES * context.nPes();
        for (int i = 0; i < gets; i++) {
            indices[i] = below(random(myPe, i), allEntries);
        }
    }

    static Kernel byGets(KernelContext context, int gets) {
        return new IndexGather(context, gets);
    }

    /** A request holds a result position and an index. The reply holds the complement of the position and the entry. */
    static Kernel byAggregator(KernelContext context, int gets) {
        IndexGather gather = new IndexGather(context, gets);
        LocalLongs entries = gather.table.local();
        LongPairAggregator items = LongPairAggregator.create(context.shmem().world(), (self, place, word) -> {
            if (place >= 0) {
                self.push(~place, entries.get(word), self.sender());
            } else {
                gather.result[(int) ~place] = word;
            }
        });
        context.onClose(items::close);
        gather.pass = () -> gather.ask(items);
        return gather;
    }

    @Override
    void run() {
        pass.run();
    }

    private void ask(LongPairAggregator items) {

        for (int i = 0; i < indices.length; i++) {
            items.push(i, indices[i] % ENTRIES, (int) (indices[i] / ENTRIES));
        }
        items.drain();
    }

    private void get() {
        for (int i = 0; i < indices.length; i++) {
            table.getNbi(indices[i] % ENTRIES, result, i, 1, (int) (indices[i] / ENTRIES));
        }
        context.shmem().quiet();
    }

    @Override
    void verify() {
        for (int i = 0; i < indices.length; i++) {
            if (result[i] != entry(indices[i])) {
                throw context.wrong(
                        "gathered entry " + i + " is " + result[i] + ", but should be " + entry(indices[i]));
            }
        }
    }

    private static long entry(long index) {
        return 3 * index + 1;
    }
}
