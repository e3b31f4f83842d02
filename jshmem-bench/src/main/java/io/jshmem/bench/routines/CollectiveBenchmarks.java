package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LAST_PE;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.SEPARATED;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;

/** Barriers, collectives that move data, reductions and scans. */
public final class CollectiveBenchmarks extends Category {
    private static final long[] HEADLINE_SIZES = {8, 512, 4 << 10, 64 << 10, Transfer.MIB};

    private static final int LATE_ROUNDS = 8;
    private static final long LATE_NS = 1_000_000;

    public CollectiveBenchmarks() {
        super("collectives", "barriers, data movement and reductions");
    }

    @Override
    public List<Benchmark> benchmarks() {
        Function<Run, Trial> broadcast = run -> CollectiveTrials.of(run, 1, 1).broadcast();
        Function<Run, Trial> collect =
                run -> CollectiveTrials.of(run, 1, run.nPes()).collect();
        Function<Run, Trial> fcollect =
                run -> CollectiveTrials.of(run, 1, run.nPes()).fcollect();
        Function<Run, Trial> alltoall =
                run -> CollectiveTrials.of(run, run.nPes(), run.nPes()).alltoall();
        Function<Run, Trial> sum = run -> CollectiveTrials.of(run, 1, 1).reduce(ReduceOp.SUM);
        Function<Run, Trial> inclusiveSum =
                run -> CollectiveTrials.of(run, 1, 1).inclusiveSum();
        Function<Run, Trial> exclusiveSum =
                run -> CollectiveTrials.of(run, 1, 1).exclusiveSum();
        Predicate<CType> summable = type -> type.isNumber() || type.isComplex();
        return List.of(
                barrier("shmem_barrier_all", run -> run.shmem()::barrierAll).headline(),
                barrier("shmem_barrier", run -> run.shmem().activeSet(0, 0, run.nPes(), run.longs(1))::barrier),
                barrier("shmem_sync_all", run -> run.shmem()::syncAll),
                barrier("shmem_sync", run -> run.shmem().world()::sync),
                sized(Benchmark.custom(
                                "shmem_broadcast",
                                LATENCY,
                                run -> run.report(
                                        run.measure(broadcast.apply(run)).withRemark("the root's time only"))))
                        .headline(HEADLINE_SIZES),
                untilLastPe("shmem_broadcast", run -> CollectiveTrials.of(run, 1, 1), CollectiveTrials::broadcast),
                moving("shmem_broadcast", SEPARATED, separated(broadcast)),
                moving("shmem_collect", LATENCY, collect),
                moving("shmem_collect", SEPARATED, separated(collect)),
                moving("shmem_fcollect", LATENCY, fcollect),
                moving("shmem_fcollect", SEPARATED, separated(fcollect)),
                moving("shmem_alltoall", LATENCY, alltoall).headline(HEADLINE_SIZES),
                untilLastPe(
                        "shmem_alltoall",
                        run -> CollectiveTrials.of(run, run.nPes(), run.nPes()),
                        CollectiveTrials::alltoall),
                moving("shmem_alltoalls", LATENCY, run -> {
                            long parts = (long) run.nPes() * run.stride();
                            return CollectiveTrials.of(run, parts, parts).alltoalls();
                        })
                        .types(type -> type.javaElements() == 1, CType.LONG)
                        .sweep(8, Transfer.MAX_STRIDED, 2)
                        .strided(),
                reduction(ReduceOp.AND).types(CType::isInteger, CType.LONG),
                reduction(ReduceOp.OR).types(CType::isInteger, CType.LONG),
                reduction(ReduceOp.XOR).types(CType::isInteger, CType.LONG),
                reduction(ReduceOp.MAX).types(CType::isNumber, CType.DOUBLE),
                reduction(ReduceOp.MIN).types(CType::isNumber, CType.DOUBLE),
                reduction(ReduceOp.PROD).types(summable, CType.DOUBLE),
                reduction(ReduceOp.SUM).types(summable, CType.DOUBLE).headline(HEADLINE_SIZES),
                untilLastPe(
                                "shmem_sum_reduce",
                                run -> CollectiveTrials.of(run, 1, 1),
                                trials -> trials.reduce(ReduceOp.SUM))
                        .types(summable, CType.DOUBLE),
                moving("shmem_sum_reduce", SEPARATED, separated(sum)).types(summable, CType.FLOAT),
                moving("shmem_sum_inscan", LATENCY, inclusiveSum).types(summable, CType.DOUBLE),
                moving("shmem_sum_exscan", LATENCY, exclusiveSum).types(summable, CType.DOUBLE));
    }

    /** During verification one PE arrives late, and the others must then see what it wrote before it arrived. */
    private static Benchmark barrier(String routine, Function<Run, Runnable> call) {
        return Benchmark.of(routine, LATENCY, run -> {
            SymmetricLongArray stamp = run.longs(1);
            return Trial.of(call.apply(run)).verifyCalls(LATE_ROUNDS, (round, calls) -> {
                int late = round % run.nPes();
                if (run.myPe() == late) {
                    LockSupport.parkNanos(LATE_NS);
                    stamp.setLocal(0, round);
                }
                calls.accept(1);
                run.expect(round, stamp.get(0, late), "the stamp of the PE that arrived last");
            });
        });
    }

    private static Benchmark moving(String routine, String method, Function<Run, Trial> setUp) {
        return sized(Benchmark.of(routine, method, setUp));
    }

    private static Benchmark sized(Benchmark benchmark) {
        return benchmark.types(CType::isMovable, CType.LONG).sweep(8, Transfer.MIB, 2);
    }

    private static Benchmark untilLastPe(
            String routine, Function<Run, CollectiveTrials<?>> buffers, Function<CollectiveTrials<?>, Trial> call) {
        return moving(routine, LAST_PE, run -> {
                    CollectiveTrials<?> collective = buffers.apply(run);
                    return collective.untilLastPe(call.apply(collective));
                })
                .headline(HEADLINE_SIZES);
    }

    private static Benchmark reduction(ReduceOp op) {
        String routine = "shmem_" + op.name().toLowerCase(Locale.ROOT) + "_reduce";
        return moving(routine, LATENCY, run -> CollectiveTrials.of(run, 1, 1).reduce(op));
    }

    private static Function<Run, Trial> separated(Function<Run, Trial> setUp) {
        return run -> setUp.apply(run).batch(1).before(run.shmem()::barrierAll).combine(TimeReduction.MEAN);
    }
}
