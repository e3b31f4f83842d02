package io.jshmem.bench.routines;

import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;

/** The PEs that make a benchmark's calls, each on its {@linkplain Run#partner partner}. */
enum CallingPes {
    /** The lead alone. */
    FIRST,
    /** The lead and its partner. */
    PAIR,
    /** One PE of every pair. */
    SENDERS;

    private static final int CONTENDED_CALLS = 128;

    /** Makes all PEs start each sample together, as a PE that ran alone would meet no contention. */
    static Trial contending(Run run, Trial trial) {
        return trial.batch(CONTENDED_CALLS).before(run.shmem()::barrierAll).combine(TimeReduction.MEAN);
    }

    boolean include(Run run, int pe) {
        return switch (this) {
            case FIRST -> pe == run.lead();
            case PAIR ->
                pe == run.lead() || (pe != Pairing.NONE && run.pairing().partner(pe) == run.lead());
            case SENDERS -> run.pairing().isSender(pe);
        };
    }

    /** Returns a trial of {@code call} by these PEs. */
    Trial time(Run run, Operation call) {
        return Trial.of(call)
                .onlyIf(include(run, run.myPe()))
                .combine(this == SENDERS ? TimeReduction.SUMMED_RATE : TimeReduction.FIRST);
    }
}
