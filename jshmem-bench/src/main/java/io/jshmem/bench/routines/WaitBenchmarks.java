package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.PING_PONG;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Waits and tests: their own cost when the condition holds, and round trips through them. */
public final class WaitBenchmarks extends Category {
    public WaitBenchmarks() {
        super("pt2pt_synch", "waits and tests");
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (WaitTrials.Routine routine : WaitTrials.Routine.values()) {
            all.add(alreadySatisfied(routine));
            if (routine == WaitTrials.Routine.WAIT_UNTIL) {
                all.add(pingPong("shmem_wait_until", CType.LONG, WaitBenchmarks::putAndWait)
                        .headline());
            }
        }
        all.add(Benchmark.of("shmem_signal_wait_until", LATENCY, run -> {
                    Signal signal = SignalingBenchmarks.raised(run);
                    return QueryTrials.expecting(run, i -> signal.waitUntil(Cmp.GT, 0), 1);
                })
                .type(CType.UINT64)
                .bytes(0));
        all.add(pingPong("shmem_signal_wait_until", CType.UINT64, WaitBenchmarks::signalAndWait));
        return all;
    }

    private static Benchmark alreadySatisfied(WaitTrials.Routine routine) {
        String name = "shmem_" + routine.name().toLowerCase(Locale.ROOT);
        return Benchmark.of(name, LATENCY, run -> WaitTrials.of(run).trial(routine))
                .types(type -> type.isInteger() && type.width() >= Short.BYTES, CType.LONG)
                .bytes(0);
    }

    private static Benchmark pingPong(String routine, CType type, BiFunction<Run, SymmetricLongArray, Operation> turn) {
        return Benchmark.paired(routine, PING_PONG, type, run -> {
            SymmetricLongArray word = run.longs(1);
            boolean playing = CallingPes.PAIR.include(run, run.myPe());
            return CallingPes.PAIR
                    .time(run, turn.apply(run, word))
                    .verify(calls -> run.expect(playing ? calls : 0, word.getLocal(0), "the last turn"));
        });
    }

    private static Operation putAndWait(Run run, SymmetricLongArray word) {
        int pe = run.partner();
        long[] turn = {0};
        if (run.leads()) {
            return i -> {
                word.put(0, ++turn[0], pe);
                return word.waitUntil(0, Cmp.EQ, turn[0]);
            };
        }
        return noResult(i -> word.put(0, word.waitUntil(0, Cmp.EQ, ++turn[0]), pe));
    }

    private static Operation signalAndWait(Run run, SymmetricLongArray word) {
        Signal signal = word.signal(0);
        int pe = run.partner();
        long[] turn = {0};
        if (run.leads()) {
            return i -> {
                signal.set(++turn[0], pe);
                return signal.waitUntil(Cmp.EQ, turn[0]);
            };
        }
        return noResult(i -> signal.set(signal.waitUntil(Cmp.EQ, ++turn[0]), pe));
    }
}
