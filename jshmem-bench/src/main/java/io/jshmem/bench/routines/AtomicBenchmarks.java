package io.jshmem.bench.routines;

import static io.jshmem.bench.result.Methods.CONTENDED;
import static io.jshmem.bench.result.Methods.DISTINCT;
import static io.jshmem.bench.result.Methods.LATENCY;
import static io.jshmem.bench.result.Methods.MESSAGE_RATE;
import static io.jshmem.bench.result.Methods.RANDOM_PE;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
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
import java.util.function.IntPredicate;

/** Atomics: alone, contended, streamed, and as the OSU and shmembench suites time them. */
public final class AtomicBenchmarks extends Category {
    private static final int DISTINCT_CALLS = 500;
    private static final int AUDIT_ROUNDS = 8;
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

    public AtomicBenchmarks() {
        super("atomics", "atomic operations");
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
        all.add(WrittenLines.fetchAdds());
        return all;
    }

    private static Benchmark latency(Atomic atomic) {
        return benchmark(atomic, LATENCY, run -> {
            IntFunction<Aim> partner = caller -> Aim.oneElement(run.pairing().partner(caller));
            return quietIf(atomic.needsQuiet(), run, trial(run, atomic, pe -> pe == run.lead(), 1, partner));
        });
    }

    private static Benchmark contended(Atomic atomic) {
        return benchmark(atomic, CONTENDED, run -> {
            Trial trial = trial(run, atomic, pe -> true, 1, caller -> Aim.oneElement(run.nPes() - 1));
            return Callers.contending(run, quietIf(atomic.needsQuiet(), run, trial));
        });
    }

    private static Benchmark rate(Atomic atomic) {
        return benchmark(
                atomic,
                MESSAGE_RATE,
                run -> advancing(run, atomic, Transfer.MAX_WINDOW)
                        .finish(run.shmem()::quiet)
                        .combine(Combine.SUMMED_RATE));
    }

    private static Benchmark distinct(Atomic atomic) {
        return benchmark(
                        atomic,
                        DISTINCT,
                        run -> advancing(run, atomic, DISTINCT_CALLS)
                                .after(run.shmem()::quiet)
                                .combine(Combine.MEAN))
                .types(atomic::takes, CType.INT, CType.LONG);
    }

    private static Benchmark randomPe(Atomic atomic) {
        return benchmark(atomic, RANDOM_PE, run -> {
            IntFunction<Aim> random = caller -> Aim.random(caller, run.nPes());
            Trial trial = trial(run, atomic, pe -> true, Aim.RANDOM_CALLS, random);
            return quietIf(QUIETED_IN_SHMEMBENCH.contains(atomic), run, trial)
                    .batch(Aim.RANDOM_CALLS)
                    .after(run.shmem()::quiet)
                    .combine(Combine.MEAN);
        });
    }

    private static Benchmark benchmark(Atomic atomic, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(atomic.routine(), method, setUp)
                .types(atomic::takes, CType.LONG)
                .needsPartner();
    }

    private static Trial quietIf(boolean wanted, Run run, Trial trial) {
        return wanted ? trial.then(run.shmem()::quiet) : trial;
    }

    private static Trial advancing(Run run, Atomic atomic, int calls) {
        IntFunction<Aim> partner = caller -> Aim.advancing(run.pairing().partner(caller));
        return trial(run, atomic, run.pairing()::isSender, calls, partner).batch(calls);
    }

    /** Returns a trial by the {@code callers}, whose aims repeat after {@code period} calls. */
    private static Trial trial(Run run, Atomic atomic, IntPredicate callers, int period, IntFunction<Aim> aimOf) {
        SymmetricArray<?, ?> cells =
                TrialBuffers.of(run, run.bytes(), run.bytes() * period).dest();
        for (int cell = 0; cell < period; cell++) {
            Elements.set(cells, cell, Atomic.START);
        }
        AtomicCalls calls = AtomicCalls.on(atomic, cells, aimOf.apply(run.myPe()));
        int target = aimOf.apply(run.lead()).pe(0);
        return Trial.of(calls.call())
                .onlyIf(callers.test(run.myPe()))
                .verify(made -> {
                    long[] hits = new long[period];
                    for (int caller = 0; caller < run.nPes(); caller++) {
                        Aim aim = aimOf.apply(caller);
                        for (int i = 0; callers.test(caller) && i < period; i++) {
                            hits[aim.index(i)] += aim.pe(i) == run.myPe() ? made / period : 0;
                        }
                    }
                    for (int cell = 0; cell < period; cell++) {
                        Elements.check(run, cells, cell, atomic.after(Atomic.START, hits[cell]));
                    }
                })
                .audit(AUDIT_ROUNDS, (round, _) -> audit(run, atomic, cells, calls, target, Scalars.VALUE + round));
    }

    /** Has the lead make one call on a fresh value. A compare-swap does not expect that one, and must leave it. */
    private static void audit(
            Run run, Atomic atomic, SymmetricArray<?, ?> cells, AtomicCalls calls, int target, int value) {
        Elements.set(cells, 0, value);
        run.shmem().barrierAll();
        boolean swaps = (atomic == Atomic.COMPARE_SWAP || atomic == Atomic.COMPARE_SWAP_NBI) && value % 2 == 0;
        if (run.leads()) {
            long returned = swaps
                    ? compareSwap(run, atomic, cells, value, target)
                    : calls.call().call(0);
            run.shmem().quiet();
            if (atomic.fetches()) {
                run.expect(
                        value,
                        atomic.isNonblocking() && !swaps ? calls.fetched().getAsLong() : returned,
                        "the old value");
            }
        }
        run.shmem().syncAll();
        if (run.myPe() == target) {
            Elements.check(run, cells, 0, swaps ? value + 1 : atomic.after(value, 1));
        }
    }

    /** The timed call writes what it expects, so it cannot show that a compare-swap ever writes. */
    private static long compareSwap(Run run, Atomic atomic, SymmetricArray<?, ?> cells, int old, int pe) {
        int[] oldInt = {0};
        long[] oldLong = {0};
        switch (cells) {
            case SymmetricIntArray ints
            when atomic.isNonblocking() -> ints.atomicCompareSwapNbi(0, old, old + 1, oldInt, 0, pe);
            case SymmetricIntArray ints -> oldInt[0] = ints.atomicCompareSwap(0, old, old + 1, pe);
            case SymmetricLongArray longs
            when atomic.isNonblocking() -> longs.atomicCompareSwapNbi(0, old, old + 1, oldLong, 0, pe);
            case SymmetricLongArray longs -> oldLong[0] = longs.atomicCompareSwap(0, old, old + 1, pe);
            default -> throw new IllegalArgumentException("there is no compare-swap on a " + cells);
        }
        run.shmem().quiet();
        return oldInt[0] + oldLong[0];
    }
}
