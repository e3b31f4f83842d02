package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Benchmarks of calls that change nothing and have one right answer. */
final class QueryTrials {
    private QueryTrials() {}

    /** Returns a trial in which the lead makes {@code call}, which must return {@code expected}. */
    static Trial expecting(Run run, Operation call, long expected) {
        return CallingPes.FIRST.time(run, call).verify(calls -> {
            if (run.leads()) {
                run.expect(expected, call.call(0), "the answer");
            }
        });
    }

    /** Returns a benchmark of a call that needs only the PE's handle. */
    static Benchmark of(String routine, Function<Shmem, Operation> call, ToLongFunction<Run> expected) {
        return Benchmark.of(
                routine, LATENCY, run -> expecting(run, call.apply(run.shmem()), expected.applyAsLong(run)));
    }

    static long bit(boolean answer) {
        return answer ? 1 : 0;
    }
}
