package io.jshmem.bench.routines;

import static io.jshmem.bench.result.Methods.LATENCY;
import static io.jshmem.bench.result.Methods.PING_PONG;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Waits and tests: their own cost when the condition holds, and round trips through them. */
public final class WaitBenchmarks implements Category {
    @Override
    public String name() {
        return "pt2pt_synch";
    }

    @Override
    public String summary() {
        return "waits and tests";
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                met("shmem_wait_until", WaitSet::waitUntil),
                pingPong("shmem_wait_until", WaitBenchmarks::putAndWait)
                        .type(CType.LONG)
                        .headline(),
                met("shmem_wait_until_all", WaitSet::waitUntilAll),
                met("shmem_wait_until_any", WaitSet::waitUntilAny),
                met("shmem_wait_until_some", WaitSet::waitUntilSome),
                met("shmem_wait_until_all_vector", WaitSet::waitUntilAllVector),
                met("shmem_wait_until_any_vector", WaitSet::waitUntilAnyVector),
                met("shmem_wait_until_some_vector", WaitSet::waitUntilSomeVector),
                met("shmem_test", WaitSet::test),
                met("shmem_test_all", WaitSet::testAll),
                met("shmem_test_any", WaitSet::testAny),
                met("shmem_test_some", WaitSet::testSome),
                met("shmem_test_all_vector", WaitSet::testAllVector),
                met("shmem_test_any_vector", WaitSet::testAnyVector),
                met("shmem_test_some_vector", WaitSet::testSomeVector),
                Benchmark.of("shmem_signal_wait_until", LATENCY, run -> {
                            Signal signal = SignalingBenchmarks.raised(run);
                            return Queries.answering(run, i -> signal.waitUntil(Cmp.GT, 0), 1);
                        })
                        .type(CType.UINT64)
                        .bytes(0),
                pingPong("shmem_signal_wait_until", WaitBenchmarks::signalAndWait)
                        .type(CType.UINT64));
    }

    private static Benchmark met(String routine, Function<WaitSet<?, ?>, Trial> call) {
        return Benchmark.of(routine, LATENCY, run -> call.apply(WaitSet.of(run)))
                .types(type -> type.isInteger() && type.width() >= Short.BYTES, CType.LONG)
                .bytes(0);
    }

    private static Benchmark pingPong(String routine, BiFunction<Run, SymmetricLongArray, Operation> turn) {
        return Benchmark.of(routine, PING_PONG, run -> {
                    SymmetricLongArray word = run.longs(1);
                    boolean playing = Callers.PAIR.include(run, run.myPe());
                    return Callers.PAIR
                            .time(run, turn.apply(run, word))
                            .verify(calls -> run.expect(playing ? calls : 0, word.getLocal(0), "the last turn"));
                })
                .needsPartner();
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
        return i -> {
            word.put(0, word.waitUntil(0, Cmp.EQ, ++turn[0]), pe);
            return 0;
        };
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
        return i -> {
            signal.set(signal.waitUntil(Cmp.EQ, ++turn[0]), pe);
            return 0;
        };
    }
}
