package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.function.Function;

/** Fence and quiet, with nothing to order and after a put. */
public final class OrderingBenchmarks extends Category {
    private static final int VERIFICATION_ROUNDS = 16;

    public OrderingBenchmarks() {
        super("mem_ordering", "fence and quiet");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                alone("shmem_fence", run -> run.shmem()::fence),
                afterPut("shmem_fence", run -> run.shmem()::fence),
                alone("shmem_quiet", run -> run.shmem()::quiet),
                afterPut("shmem_quiet", run -> run.shmem()::quiet),
                alone("shmem_pe_quiet", OrderingBenchmarks::peQuiet),
                afterPut("shmem_pe_quiet", OrderingBenchmarks::peQuiet));
    }

    private static Runnable peQuiet(Run run) {
        Shmem shmem = run.shmem();
        int[] pes = {Math.max(0, run.partner())};
        return () -> shmem.peQuiet(pes);
    }

    private static Benchmark alone(String routine, Function<Run, Runnable> call) {
        return Benchmark.of(routine, LATENCY, run -> Trial.of(call.apply(run)).onlyIf(run.leads()));
    }

    private static Benchmark afterPut(String routine, Function<Run, Runnable> call) {
        return Benchmark.of(routine, "after_put", run -> {
                    SymmetricLongArray word = run.longs(1);
                    int pe = run.partner();
                    Runnable ordering = call.apply(run);
                    return Trial.of(noResult(i -> word.put(0, 7, pe)))
                            .then(ordering)
                            .batch(128)
                            .finish(run.shmem()::quiet)
                            .onlyIf(run.leads())
                            .verify(calls -> run.expect(run.answersLead() ? 7 : 0, word.getLocal(0), "the word"))
                            .verifyCalls(
                                    routine.endsWith("quiet") ? VERIFICATION_ROUNDS : 0,
                                    (round, _) -> verifyQuiet(run, word, ordering, round));
                })
                .bytes(Long.BYTES)
                .needsPartner();
    }

    /** A put may arrive even if the quiet does nothing, so a nonblocking get is also checked, immediately. */
    private static void verifyQuiet(Run run, SymmetricLongArray word, Runnable quiet, int round) {
        word.setLocal(0, round);
        run.shmem().barrierAll();
        if (run.leads()) {
            long[] got = {0};
            word.getNbi(0, got, 0, 1, run.partner());
            quiet.run();
            run.expect(round, got[0], "the result of a nonblocking get after the quiet");
            word.put(0, -round, run.partner());
            quiet.run();
        }
        run.shmem().syncAll();
        run.expect(run.answersLead() ? -round : round, word.getLocal(0), "the target of a put after the quiet");
    }
}
