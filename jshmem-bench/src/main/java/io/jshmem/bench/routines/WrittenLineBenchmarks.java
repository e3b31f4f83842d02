package io.jshmem.bench.routines;

import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;

/**
 * Small calls on cache lines that their owner has just written. The usual rows repeat one element, which on shared memory
 * stays in the caller's cache.
 */
final class WrittenLineBenchmarks {
    private static final int LINES = 32;

    /** In longs: over a page, so that no prefetcher follows. */
    private static final int GAP = 528;

    private WrittenLineBenchmarks() {}

    /** Each line holds the index of the next, so that a get cannot start before the last has ended. */
    static Benchmark gets() {
        return of("shmem_g", written -> written, (run, lines) -> {
            int pe = run.partner();
            long[] index = {0};
            return i -> index[0] = lines.get(index[0], pe);
        });
    }

    static Benchmark puts() {
        return of("shmem_p", written -> ScalarCalls.VALUE, (run, lines) -> {
            int pe = run.partner();
            return i -> {
                lines.put((long) i * GAP, ScalarCalls.VALUE, pe);
                run.shmem().quiet();
                return 0;
            };
        });
    }

    static Benchmark fetchAdds() {
        return of("shmem_atomic_fetch_add", written -> written + 1, (run, lines) -> {
            int pe = run.partner();
            return i -> lines.atomicFetchAdd((long) i * GAP, 1, pe);
        });
    }

    private static Benchmark of(
            String routine, LongUnaryOperator effect, BiFunction<Run, SymmetricLongArray, Operation> call) {
        return Benchmark.paired(routine, "written_line", CType.LONG, run -> {
                    SymmetricLongArray lines = run.longs(LINES * GAP);
                    return Trial.of(run.leads() ? call.apply(run, lines) : i -> 0)
                            .batch(LINES)
                            .before(() -> {
                                run.shmem().barrierAll();
                                for (long line = 0; line < LINES; line++) {
                                    lines.setLocal(line * GAP, next(line));
                                }
                                run.shmem().barrierAll();
                            })
                            .verify(calls -> {
                                for (long line = 0; line < LINES; line++) {
                                    long expected = effect.applyAsLong(next(line));
                                    if (run.answersLead()) {
                                        run.expect(expected, lines.getLocal(line * GAP), "a line");
                                    } else if (run.leads()) {
                                        run.expect(expected, lines.get(line * GAP, run.partner()), "a get of a line");
                                    }
                                }
                            });
                })
                .headline();
    }

    private static long next(long line) {
        return (line + 1) % LINES * GAP;
    }
}
