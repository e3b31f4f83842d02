package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.CONTENDED;
import static io.jshmem.bench.result.MethodNames.DISTINCT;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.MESSAGE_RATE;
import static io.jshmem.bench.result.MethodNames.RANDOM_PE;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Atomics: alone, contended, streamed, and as the OSU and shmembench suites time them. */
public final class AtomicBenchmarks extends Category {
    private static final int DISTINCT_CALLS = 500;
    private static final int VERIFICATION_ROUNDS = 8;
    private static final Set<AtomicKind> STREAMED = Set.of(AtomicKind.ADD, AtomicKind.XOR, AtomicKind.FETCH_ADD_NBI);
    /** The blocking routines that are not bitwise. */
    private static final Set<AtomicKind> IN_OSU = Set.copyOf(EnumSet.range(AtomicKind.FETCH, AtomicKind.ADD));

    private static final Set<AtomicKind> IN_SHMEMBENCH = Set.of(
            AtomicKind.ADD,
            AtomicKind.INC,
            AtomicKind.COMPARE_SWAP,
            AtomicKind.SWAP,
            AtomicKind.SET,
            AtomicKind.FETCH,
            AtomicKind.FETCH_NBI);
    private static final Set<AtomicKind> QUIETED_IN_SHMEMBENCH =
            Set.of(AtomicKind.ADD, AtomicKind.COMPARE_SWAP, AtomicKind.FETCH_NBI);

    public AtomicBenchmarks() {
        super("atomics", "atomic operations");
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (AtomicKind atomic : AtomicKind.values()) {
            all.add(atomic == AtomicKind.FETCH_ADD ? latency(atomic).headline() : latency(atomic));
            all.add(contended(atomic));
            if (STREAMED.contains(atomic)) {
                all.add(atomic == AtomicKind.ADD ? rate(atomic).headline() : rate(atomic));
            }
            if (IN_OSU.contains(atomic)) {
                all.add(distinct(atomic));
            }
            if (IN_SHMEMBENCH.contains(atomic)) {
                all.add(randomPe(atomic));
            }
        }
        all.add(WrittenLineBenchmarks.fetchAdds());
        return all;
    }

    private static Benchmark latency(AtomicKind atomic) {
        return benchmark(atomic, LATENCY, run -> {
            IntFunction<AtomicTarget> partner =
                    caller -> AtomicTarget.oneElement(run.pairing().partner(caller));
            return quietIf(atomic.needsQuiet(), run, trial(run, atomic, pe -> pe == run.lead(), 1, partner));
        });
    }

    private static Benchmark contended(AtomicKind atomic) {
        return benchmark(atomic, CONTENDED, run -> {
            Trial trial = trial(run, atomic, pe -> true, 1, caller -> AtomicTarget.oneElement(run.nPes() - 1));
            return CallingPes.contending(run, quietIf(atomic.needsQuiet(), run, trial));
        });
    }

    private static Benchmark rate(AtomicKind atomic) {
        return benchmark(
                atomic,
                MESSAGE_RATE,
                run -> advancing(run, atomic, Transfer.MAX_WINDOW)
                        .finish(run.shmem()::quiet)
                        .combine(TimeReduction.SUMMED_RATE));
    }

    private static Benchmark distinct(AtomicKind atomic) {
        return benchmark(
                        atomic,
                        DISTINCT,
                        run -> advancing(run, atomic, DISTINCT_CALLS)
                                .after(run.shmem()::quiet)
                                .combine(TimeReduction.MEAN))
                .types(atomic::takes, CType.INT, CType.LONG);
    }

    private static Benchmark randomPe(AtomicKind atomic) {
        return benchmark(atomic, RANDOM_PE, run -> {
            IntFunction<AtomicTarget> random = caller -> AtomicTarget.random(caller, run.nPes());
            Trial trial = trial(run, atomic, pe -> true, AtomicTarget.RANDOM_CALLS, random);
            return quietIf(QUIETED_IN_SHMEMBENCH.contains(atomic), run, trial)
                    .batch(AtomicTarget.RANDOM_CALLS)
                    .after(run.shmem()::quiet)
                    .combine(TimeReduction.MEAN);
        });
    }

    private static Benchmark benchmark(AtomicKind atomic, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(atomic.routine(), method, setUp)
                .types(atomic::takes, CType.LONG)
                .needsPartner();
    }

    private static Trial quietIf(boolean wanted, Run run, Trial trial) {
        return wanted ? trial.then(run.shmem()::quiet) : trial;
    }

    private static Trial advancing(Run run, AtomicKind atomic, int calls) {
        IntFunction<AtomicTarget> partner =
                caller -> AtomicTarget.advancing(run.pairing().partner(caller));
        return trial(run, atomic, run.pairing()::isSender, calls, partner).batch(calls);
    }

    /** Returns a trial by the {@code callers}, whose aims repeat after {@code period} calls. */
    private static Trial trial(
            Run run, AtomicKind atomic, IntPredicate callers, int period, IntFunction<AtomicTarget> targetOf) {
        SymmetricArray<?, ?> cells =
                TrialBuffers.of(run, run.bytes(), run.bytes() * period).dest();
        for (int cell = 0; cell < period; cell++) {
            LocalElements.set(cells, cell, AtomicKind.START);
        }
        AtomicCalls calls = AtomicCalls.on(atomic, cells, targetOf.apply(run.myPe()));
        int targetPe = targetOf.apply(run.lead()).pe(0);
        return Trial.of(calls.call())
                .onlyIf(callers.test(run.myPe()))
                .verify(created -> {
                    long[] hits = new long[period];
                    for (int caller = 0; caller < run.nPes(); caller++) {
                        AtomicTarget target = targetOf.apply(caller);
                        for (int i = 0; callers.test(caller) && i < period; i++) {
                            hits[target.index(i)] += target.pe(i) == run.myPe() ? created / period : 0;
                        }
                    }
                    for (int cell = 0; cell < period; cell++) {
                        LocalElements.check(run, cells, cell, atomic.after(AtomicKind.START, hits[cell]));
                    }
                })
                .verifyCalls(
                        VERIFICATION_ROUNDS,
                        (round, _) -> verifyCalls(run, atomic, cells, calls, targetPe, ScalarCalls.VALUE + round));
    }

    /** Makes one call on a fresh value. The timed compare-swap expects another value, and must not change it. */
    private static void verifyCalls(
            Run run, AtomicKind atomic, SymmetricArray<?, ?> cells, AtomicCalls calls, int target, int value) {
        LocalElements.set(cells, 0, value);
        run.shmem().barrierAll();
        boolean swaps = (atomic == AtomicKind.COMPARE_SWAP || atomic == AtomicKind.COMPARE_SWAP_NBI) && value % 2 == 0;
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
            LocalElements.check(run, cells, 0, swaps ? value + 1 : atomic.after(value, 1));
        }
    }

    /** The timed compare-swap writes the value that it expects, so only this call can show that the write happens. */
    private static long compareSwap(Run run, AtomicKind atomic, SymmetricArray<?, ?> cells, int old, int pe) {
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
