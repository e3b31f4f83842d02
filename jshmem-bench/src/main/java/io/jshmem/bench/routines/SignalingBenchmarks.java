package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.result.MethodNames.BANDWIDTH;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.PING_PONG;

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
import java.util.function.LongUnaryOperator;

/** Puts with a signal, and signals alone. */
public final class SignalingBenchmarks extends Category {
    /** Picks one of a transfer's calls that take a signal. */
    private interface Call extends BiFunction<Transfer<?>, Signal, Operation> {}

    public SignalingBenchmarks() {
        super("signaling", "puts with a signal");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                latency("shmem_put_signal", Transfer::putSignal),
                bandwidth("shmem_put_signal", Transfer::putSignal),
                RemoteBenchmarks.contiguous(
                        "shmem_put_signal",
                        PING_PONG,
                        run -> signalled(run, Transfer.inPlace(run), CallingPes.PAIR, Transfer::putSignalInTurn)),
                latency("shmem_put_signal_nbi", Transfer::putSignalNbi),
                bandwidth("shmem_put_signal_nbi", Transfer::putSignalNbi),
                update("shmem_signal_add", calls -> calls, (signal, pe) -> noResult(i -> signal.add(1, pe))),
                update("shmem_signal_set", calls -> 1, (signal, pe) -> noResult(i -> signal.set(1, pe))),
                Benchmark.of("shmem_signal_fetch", LATENCY, run -> {
                            Signal signal = raised(run);
                            return QueryTrials.expecting(run, i -> signal.fetch(), 1);
                        })
                        .type(CType.UINT64));
    }

    /** Returns a signal that holds 1 on every PE. */
    static Signal raised(Run run) {
        SymmetricLongArray word = run.longs(1);
        word.setLocal(0, 1);
        return word.signal(0);
    }

    private static Benchmark latency(String routine, Call call) {
        return RemoteBenchmarks.contiguous(
                routine,
                LATENCY,
                run -> signalled(run, Transfer.inPlace(run), CallingPes.FIRST, call)
                        .then(run.shmem()::quiet));
    }

    private static Benchmark bandwidth(String routine, Call call) {
        return RemoteBenchmarks.contiguous(
                routine,
                BANDWIDTH,
                run -> signalled(run, Transfer.advancing(run), CallingPes.FIRST, call)
                        .batch(Transfer.window(run))
                        .finish(run.shmem()::quiet));
    }

    private static Trial signalled(Run run, Transfer<?> transfer, CallingPes callers, Call call) {
        Signal signal = run.longs(1).signal(0);
        return transfer.time(callers, call.apply(transfer, signal)).verify(calls -> {
            transfer.check(callers, 0);
            run.expect(callers.include(run, run.partner()) ? calls : 0, signal.fetch(), "the signal");
        });
    }

    private static Benchmark update(
            String routine, LongUnaryOperator valueAfter, BiFunction<Signal, Integer, Operation> call) {
        return Benchmark.paired(routine, LATENCY, CType.UINT64, run -> {
            Signal signal = run.longs(1).signal(0);
            return CallingPes.FIRST
                    .time(run, call.apply(signal, run.partner()))
                    .then(run.shmem()::quiet)
                    .verify(calls -> run.expect(
                            run.answersLead() ? valueAfter.applyAsLong(calls) : 0, signal.fetch(), "the signal"));
        });
    }
}
