package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LAST_PE;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.SEPARATED;

import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.Optional;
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

        Predicate<CType> summable = type -> type.isNumber() || type.isComplex();
        return List.of(
                barrier("shmem_barrier_all", run -> run.shmem()::barrierAll).headline(),
                barrier("shmem_barrier", run -> run.shmem().activeSet(0, 0, run.nPes(), run.longs(1))::barrier),
                barrier("shmem_sync_all", run -> run.shmem()::syncAll),
                barrier("shmem_sync", run -> run.shmem().world()::sync),
                sized(Benchmark.custom("shmem_broadcast", LATENCY, CollectiveBenchmarks::timeRoot))
                        .headline(HEADLINE_SIZES),
                untilLastPe("broadcast"),
                separated("broadcast"),
                latency("collect"),
                separated("collect"),
                latency("fcollect"),
                separated("fcollect"),
                latency("alltoall").headline(HEADLINE_SIZES),
                untilLastPe("alltoall"),
                latency("alltoalls")
                        .types(type -> type.javaElements() == 1, CType.LONG)
                        .sweep(8, Transfer.MAX_STRIDED, 2)
                        .strided(),
                latency("and_reduce").types(CType::isInteger, CType.LONG),
                latency("or_reduce").types(CType::isInteger, CType.LONG),
                latency("xor_reduce").types(CType::isInteger, CType.LONG),
                latency("max_reduce").types(CType::isNumber, CType.DOUBLE),
                latency("min_reduce").types(CType::isNumber, CType.DOUBLE),
                latency("prod_reduce").types(summable, CType.DOUBLE),
                latency("sum_reduce").types(summable, CType.DOUBLE).headline(HEADLINE_SIZES),
                untilLastPe("sum_reduce").types(summable, CType.DOUBLE),
                separated("sum_reduce").types(summable, CType.FLOAT),
                latency("sum_inscan").types(summable, CType.DOUBLE),
                latency("sum_exscan").types(summable, CType.DOUBLE));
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

    private static void timeRoot(Run run) {
        run.report(run.measure(onWorld(run, "broadcast")).withRemark("the root's time only"));
    }

    private static Benchmark latency(String routine) {
        return sized(Benchmark.of("shmem_" + routine, LATENCY, run -> onWorld(run, routine)));
    }

    private static Benchmark untilLastPe(String routine) {
        return sized(Benchmark.of("shmem_" + routine, LAST_PE, run -> CollectiveTrials.untilLastPe(run, routine)))
                .headline(HEADLINE_SIZES);
    }

    private static Benchmark separated(String routine) {
        Function<Run, Trial> setUp = run ->
                onWorld(run, routine).batch(1).before(run.shmem()::barrierAll).combine(TimeReduction.MEAN);
        return sized(Benchmark.of("shmem_" + routine, SEPARATED, setUp));
    }

    private static Benchmark sized(Benchmark benchmark) {
        return benchmark.types(CType::isMovable, CType.LONG).sweep(8, Transfer.MIB, 2);
    }

    private static Trial onWorld(Run run, String routine) {
        return CollectiveTrials.of(run, routine, Optional.of(run.shmem().world()), run.nPes());
    }
}
