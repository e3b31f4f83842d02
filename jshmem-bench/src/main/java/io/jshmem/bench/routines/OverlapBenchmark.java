package io.jshmem.bench.routines;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.util.function.Function;

/** Measures how much of a nonblocking call overlaps with a computation as long as the call and its quiet. */
final class OverlapBenchmark {
    private OverlapBenchmark() {}

    static Benchmark of(String routine, Function<Transfer<?>, Operation> nonblocking) {
        return Benchmark.custom(routine, "overlap", run -> {
                    Transfer<?> transfer = Transfer.inPlace(run);
                    long[] computingNs = {0};
                    Trial trial = transfer.time(CallingPes.FIRST, nonblocking.apply(transfer))
                            .then(() -> {
                                BusyWork.spin(computingNs[0]);
                                run.shmem().quiet();
                            });
                    double aloneNs = Math.max(1, run.time(trial));
                    computingNs[0] = Math.round(aloneNs);
                    ResultRow row = run.measure(trial);
                    run.report(row.withFigure("alone_ns", aloneNs)
                            .withFigure("overlap_percent", Math.clamp(100 * (2 - row.meanNs() / aloneNs), 0, 100)));
                })
                .types(CType::isMovable, CType.LONG)
                .sweep(4 << 10, Transfer.MIB, 16)
                .needsPartner();
    }
}
