package io.jshmem.bench.routines;

import static io.jshmem.bench.result.Methods.CONTENDED;
import static io.jshmem.bench.result.Methods.DISTINCT;
import static io.jshmem.bench.result.Methods.LATENCY;
import static io.jshmem.bench.result.Methods.MESSAGE_RATE;
import static io.jshmem.bench.result.Methods.RANDOM_PE;

import io.jshmem.SymmetricArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Combine;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Atomics: alone, contended, streamed, and as the OSU and shmembench suites time them. */
public final class AtomicBenchmarks implements Category {
    private static final int DISTINCT_CALLS = 500;
    private static final Set<Atomic> STREAMED = Set.of(Atomic.ADD, Atomic.XOR, Atomic.FETCH_ADD_NBI);
    private static final Set<Atomic> IN_OSU = Set.of(
            Atomic.FETCH_ADD,
            Atomic.FETCH_INC,
            Atomic.ADD,
            Atomic.INC,
            Atomic.COMPARE_SWAP,
            Atomic.SWAP,
            Atomic.SET,
            Atomic.FETCH);
    private static final Set<Atomic> IN_SHMEMBENCH = Set.of(
            Atomic.ADD, Atomic.INC, Atomic.COMPARE_SWAP, Atomic.SWAP, Atomic.SET, Atomic.FETCH, Atomic.FETCH_NBI);
    private static final Set<Atomic> QUIETED_IN_SHMEMBENCH = Set.of(Atomic.ADD, Atomic.COMPARE_SWAP, Atomic.FETCH_NBI);

    @Override
    public String name() {
        return "atomics";
    }

    @Override
    public String summary() {
        return "atomic operations";
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (Atomic atomic : Atomic.values()) {
            all.add(atomic == Atomic.FETCH_ADD ? latency(atomic).headline() : latency(atomic));
            all.add(contended(atomic));
            if (STREAMED.contains(atomic)) {
                all.add(atomic == Atomic.ADD ? rate(atomic).headline() : rate(atomic));
            }
            if (IN_OSU.contains(atomic)) {
                all.add(distinct(atomic));
            }
            if (IN_SHMEMBENCH.contains(atomic)) {
                all.add(randomPe(atomic));
            }
        }
        return all;
    }

    private static Benchmark latency(Atomic atomic) {
        return benchmark(
                atomic,
                LATENCY,
                run -> quietIf(
                        atomic.needsQuiet(),
                        run,
                        trial(run, atomic, 1, 1, caller -> Aim.oneElement(Run.partnerOf(caller, run.nPes())))));
    }

    private static Benchmark contended(Atomic atomic) {
        return benchmark(
                atomic,
                CONTENDED,
                run -> Callers.contending(
                        run,
                        quietIf(
                                atomic.needsQuiet(),
                                run,
                                trial(run, atomic, run.nPes(), 1, caller -> Aim.oneElement(run.nPes() - 1)))));
    }

    private static Benchmark rate(Atomic atomic) {
        return benchmark(
                atomic,
                MESSAGE_RATE,
                run -> advancing(run, atomic, run.nPes() / 2, Transfer.LONGEST_WINDOW)
                        .finish(run.shmem()::quiet)
                        .combine(Combine.SUMMED_RATE));
    }

    private static Benchmark distinct(Atomic atomic) {
        return benchmark(
                        atomic,
                        DISTINCT,
                        run -> advancing(run, atomic, run.nPes() / 2, DISTINCT_CALLS)
                                .after(run.shmem()::quiet)
                                .combine(Combine.MEAN))
                .types(atomic::takes, CType.INT, CType.LONG);
    }

    private static Benchmark randomPe(Atomic atomic) {
        return benchmark(
                atomic,
                RANDOM_PE,
                run -> quietIf(
                                QUIETED_IN_SHMEMBENCH.contains(atomic),
                                run,
                                trial(
                                        run,
                                        atomic,
                                        run.nPes(),
                                        Aim.RANDOM_CALLS,
                                        caller -> Aim.random(caller, run.nPes())))
                        .batch(Aim.RANDOM_CALLS)
                        .after(run.shmem()::quiet)
                        .combine(Combine.MEAN));
    }

    private static Benchmark benchmark(Atomic atomic, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(atomic.routine(), method, setUp)
                .types(atomic::takes, CType.LONG)
                .needsPartner();
    }

    private static Trial quietIf(boolean wanted, Run run, Trial trial) {
        return wanted ? trial.then(run.shmem()::quiet) : trial;
    }

    private static Trial advancing(Run run, Atomic atomic, int callers, int calls) {
        return trial(run, atomic, callers, calls, caller -> Aim.advancing(Run.partnerOf(caller, run.nPes())))
                .batch(calls);
    }

    /** Returns a trial by the first {@code callers} PEs, whose aims repeat after {@code period} calls. */
    private static Trial trial(Run run, Atomic atomic, int callers, int period, IntFunction<Aim> aimOf) {
        SymmetricArray<?, ?> cells =
                Buffers.of(run, run.bytes(), run.bytes() * period).dest();
        for (int cell = 0; cell < period; cell++) {
            Elements.set(cells, cell, Atomic.START);
        }
        AtomicCalls calls = AtomicCalls.on(atomic, cells, aimOf.apply(run.myPe()));
        return Trial.of(calls.call()).onlyIf(run.myPe() < callers).verify(made -> {
            long[] hits = new long[period];
            for (int caller = 0; caller < callers; caller++) {
                Aim aim = aimOf.apply(caller);
                for (int i = 0; i < period; i++) {
                    hits[aim.index(i)] += aim.pe(i) == run.myPe() ? made / period : 0;
                }
            }
            for (int cell = 0; cell < period; cell++) {
                Elements.check(run, cells, cell, atomic.after(hits[cell]));
            }
            checkFetched(run, atomic, cells, calls);
        });
    }

    /** Has PE 0 make one more call, which must give the element's old value. */
    private static void checkFetched(Run run, Atomic atomic, SymmetricArray<?, ?> cells, AtomicCalls calls) {
        run.shmem().barrierAll();
        Elements.set(cells, 0, Scalars.VALUE);
        run.shmem().barrierAll();
        if (run.myPe() == 0 && atomic.fetches()) {
            long returned = calls.call().call(0);
            run.shmem().quiet();
            run.expect(Scalars.VALUE, atomic.isNonblocking() ? calls.fetched().getAsLong() : returned, "the old value");
        }
    }
}
