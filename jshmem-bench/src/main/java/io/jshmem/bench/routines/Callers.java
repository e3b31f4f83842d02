package io.jshmem.bench.routines;

import io.jshmem.bench.harness.Combine;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;

/** The PEs that make a benchmark's calls, each on its {@linkplain Run#partnerOf partner}. */
enum Callers {
    /** PE 0 alone. */
    FIRST,
    /** PE 0 and its partner. */
    PAIR,
    /** The lower PE of every pair. */
    LOWER_HALF;

    private static final int CONTENDED_CALLS = 128;

    /** Makes all PEs start each sample together, as a PE that ran alone would meet no contention. */
    static Trial contending(Run run, Trial trial) {
        return trial.batch(CONTENDED_CALLS).before(run.shmem()::barrierAll).combine(Combine.MEAN);
    }

    boolean include(int pe, int nPes) {
        return switch (this) {
            case FIRST -> pe == 0;
            case PAIR -> pe == 0 || pe == Run.partnerOf(0, nPes);
            case LOWER_HALF -> pe >= 0 && pe < nPes / 2;
        };
    }

    /** Returns a trial of {@code call} by these PEs. */
    Trial time(Run run, Operation call) {
        return Trial.of(call)
                .onlyIf(include(run.myPe(), run.nPes()))
                .combine(this == LOWER_HALF ? Combine.SUMMED_RATE : Combine.FIRST);
    }
}
