package io.jshmem.bench.kernels;

import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongPairAggregator;
import io.jshmem.bench.harness.Run;
import java.util.Arrays;

/** {@code result[i] = table[index[i]]}, for random indices into a table that is spread over the PEs. */
final class IndexGather extends Kernel {
    private static final int GETS = 1 << 14;
    private static final int ENTRIES = 1 << 17;

    private final SymmetricLongArray table;
    private final long[] indices = new long[GETS];
    private final long[] result = new long[GETS];

    private Runnable pass = this::get;

    private IndexGather(Run run) {
        super(run, GETS);
        table = run.longs(ENTRIES);
        for (int i = 0; i < ENTRIES; i++) {
            table.setLocal(i, entry((long) run.myPe() * ENTRIES + i));
        }
        Arrays.setAll(indices, i -> below(random(run.myPe(), i), (long) ENTRIES * run.nPes()));
    }

    static Kernel byGets(Run run) {
        return new IndexGather(run);
    }

    /** A request holds the requester, a result position and an index. The reply holds the position and the entry. */
    static Kernel byAggregator(Run run) {
        IndexGather gather = new IndexGather(run);
        long[] entries = gather.table.toArray();
        LongPairAggregator items = LongPairAggregator.create(run.shmem().world(), (self, place, word) -> {
            if (place >= 0) {
                self.push(~(place % GETS), entries[(int) word], (int) (place / GETS));
            } else {
                gather.result[(int) ~place] = word;
            }
        });
        run.onClose(items::close);
        gather.pass = () -> gather.ask(items);
        return gather;
    }

    @Override
    public void run() {
        pass.run();
    }

    private void ask(LongPairAggregator items) {
        long first = (long) run.myPe() * GETS;
        for (int i = 0; i < GETS; i++) {
            items.push(first + i, indices[i] % ENTRIES, (int) (indices[i] / ENTRIES));
        }
        items.drain();
    }

    private void get() {
        for (int i = 0; i < GETS; i++) {
            table.getNbi(indices[i] % ENTRIES, result, i, 1, (int) (indices[i] / ENTRIES));
        }
        run.shmem().quiet();
    }

    @Override
    public void verify() {
        for (int i = 0; i < GETS; i++) {
            run.expect(entry(indices[i]), result[i], "a gathered entry");
        }
    }

    private static long entry(long index) {
        return 3 * index + 1;
    }
}
