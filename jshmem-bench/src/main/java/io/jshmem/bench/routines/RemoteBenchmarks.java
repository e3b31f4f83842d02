package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.BANDWIDTH;
import static io.jshmem.bench.result.MethodNames.FENCED;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.MESSAGE_RATE;
import static io.jshmem.bench.result.MethodNames.TWO_WAY_BANDWIDTH;
import static io.jshmem.bench.result.MethodNames.UNQUIETED;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Puts and gets: blocking, nonblocking, strided and of one element. */
public final class RemoteBenchmarks extends Category {
    private static final long[] HEADLINE_SIZES = {8, 64 << 10, 256 << 10, TransferCalls.MIB, 4 * TransferCalls.MIB};
    private static final long PAUSE_NS = 1_000_000;

    /** Picks one of a transfer's calls. */
    private interface Call extends Function<TransferCalls<?>, Operation> {}

    /** Says whether a quiet follows each call. */
    private enum Completion {
        ON_RETURN,
        BY_QUIET
    }

    public RemoteBenchmarks() {
        super("remote", "puts and gets");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                latency("shmem_put", TransferCalls::put, Completion.BY_QUIET).headline(HEADLINE_SIZES),
                windowed("shmem_put", BANDWIDTH, CallingPes.FIRST, TransferCalls::put),
                windowed("shmem_put", TWO_WAY_BANDWIDTH, CallingPes.PAIR, TransferCalls::put),
                windowed("shmem_put", MESSAGE_RATE, CallingPes.SENDERS, TransferCalls::put)
                        .headline(8),
                contiguous("shmem_put", FENCED, TransferCalls.MIB, run -> {
                    TransferCalls<?> transfer = TransferCalls.inPlace(run);
                    return fenced(run, transfer.time(CallingPes.FIRST, transfer.put()), TransferCalls.window(run));
                }),
                contiguous("shmem_put", UNQUIETED, TransferCalls.MIB, run -> {
                    TransferCalls<?> transfer = TransferCalls.inPlace(run);
                    return transfer.time(CallingPes.FIRST, transfer.put())
                            .batch(TransferCalls.window(run))
                            .after(run.shmem()::quiet);
                }),
                latency("shmem_get", TransferCalls::get, Completion.ON_RETURN).headline(HEADLINE_SIZES),
                windowed("shmem_get", BANDWIDTH, CallingPes.FIRST, TransferCalls::get),
                windowed("shmem_get", TWO_WAY_BANDWIDTH, CallingPes.PAIR, TransferCalls::get),
                latency("shmem_put_nbi", TransferCalls::putNbi, Completion.BY_QUIET),
                windowed("shmem_put_nbi", BANDWIDTH, CallingPes.FIRST, TransferCalls::putNbi),
                windowed("shmem_put_nbi", TWO_WAY_BANDWIDTH, CallingPes.PAIR, TransferCalls::putNbi),
                windowed("shmem_put_nbi", MESSAGE_RATE, CallingPes.SENDERS, TransferCalls::putNbi),
                OverlapBenchmark.of("shmem_put_nbi", TransferCalls::putNbi),
                latency("shmem_get_nbi", TransferCalls::getNbi, Completion.BY_QUIET),
                windowed("shmem_get_nbi", BANDWIDTH, CallingPes.FIRST, TransferCalls::getNbi),
                windowed("shmem_get_nbi", TWO_WAY_BANDWIDTH, CallingPes.PAIR, TransferCalls::getNbi),
                windowed("shmem_get_nbi", MESSAGE_RATE, CallingPes.SENDERS, TransferCalls::getNbi),
                OverlapBenchmark.of("shmem_get_nbi", TransferCalls::getNbi),
                stridedLatency("shmem_iput", TransferCalls::strided, TransferCalls::putStrided, Completion.BY_QUIET)
                        .headline(1024 * Long.BYTES),
                strided("shmem_iput", FENCED, run -> {
                    TransferCalls<?> transfer = TransferCalls.strided(run);
                    int window = Math.max(2, (int) (TransferCalls.MAX_WINDOW
                            / (run.bytes() / run.type().width())));
                    return fenced(run, transfer.time(CallingPes.FIRST, transfer.putStrided()), window);
                }),
                stridedLatency("shmem_iget", TransferCalls::strided, TransferCalls::getStrided, Completion.ON_RETURN),
                stridedLatency(
                        "shmem_ibput", TransferCalls::blockStrided, TransferCalls::putStrided, Completion.BY_QUIET),
                stridedLatency(
                        "shmem_ibget", TransferCalls::blockStrided, TransferCalls::getStrided, Completion.ON_RETURN),
                scalar("shmem_p", LATENCY, run -> puts(run, CallingPes.FIRST, 1).then(run.shmem()::quiet))
                        .headline(),
                scalar(
                                "shmem_p",
                                MESSAGE_RATE,
                                run -> puts(run, CallingPes.SENDERS, TransferCalls.MAX_WINDOW)
                                        .batch(TransferCalls.MAX_WINDOW)
                                        .finish(run.shmem()::quiet))
                        .headline(),
                WrittenLineBenchmarks.puts(),
                scalar("shmem_g", LATENCY, RemoteBenchmarks::gets).headline(),
                WrittenLineBenchmarks.gets(),
                scalar("shmem_g", "busy_target", run -> whilePartnerComputes(run, gets(run)))
                        .headline(),
                scalar(
                                "shmem_g",
                                "busy_target_cold",
                                run -> whilePartnerComputes(run, gets(run))
                                        .batch(1)
                                        .before(() -> LockSupport.parkNanos(PAUSE_NS)))
                        .headline());
    }

    private static Benchmark latency(String routine, Call call, Completion completion) {
        return contiguous(
                routine,
                LATENCY,
                4 * TransferCalls.MIB,
                run -> oneByOne(run, TransferCalls.inPlace(run), call, completion));
    }

    private static Benchmark stridedLatency(
            String routine, Function<Run, TransferCalls<?>> layout, Call call, Completion completion) {
        return strided(routine, LATENCY, run -> oneByOne(run, layout.apply(run), call, completion));
    }

    private static Trial oneByOne(Run run, TransferCalls<?> transfer, Call call, Completion completion) {
        Trial trial = transfer.time(CallingPes.FIRST, call.apply(transfer));
        return completion == Completion.BY_QUIET ? trial.then(run.shmem()::quiet) : trial;
    }

    private static Benchmark windowed(String routine, String method, CallingPes callers, Call call) {
        return contiguous(routine, method, TransferCalls.MIB, run -> {
            TransferCalls<?> transfer = TransferCalls.advancing(run);
            return transfer.time(callers, call.apply(transfer))
                    .batch(TransferCalls.window(run))
                    .finish(run.shmem()::quiet);
        });
    }

    private static Trial fenced(Run run, Trial puts, int window) {
        return puts.then(run.shmem()::fence).batch(window).finish(run.shmem()::quiet);
    }

    static Benchmark contiguous(String routine, String method, long largest, Function<Run, Trial> setUp) {
        return Benchmark.of(routine, method, setUp)
                .types(CType::isMovable, CType.LONG)
                .sweep(8, largest, 2)
                .needsPartner();
    }

    private static Benchmark strided(String routine, String method, Function<Run, Trial> setUp) {
        return contiguous(routine, method, TransferCalls.MAX_STRIDED, setUp).strided();
    }

    private static Benchmark scalar(String routine, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(routine, method, setUp)
                .types(type -> type.javaElements() == 1, CType.LONG)
                .needsPartner();
    }

    private static Trial puts(Run run, CallingPes callers, int elements) {
        SymmetricArray<?, ?> dest =
                TrialBuffers.of(run, run.bytes(), run.bytes() * elements).dest();
        long expected = callers.include(run, run.partner()) ? ScalarCalls.VALUE : 0;
        Runnable check = () -> {
            for (int element = 0; element < elements; element++) {
                LocalElements.check(run, dest, element, expected);
            }
        };
        return callers.time(run, ScalarCalls.put(dest, elements - 1, run.partner()))
                .verify(calls -> check.run())
                .verifyCalls(elements == 1 ? TransferCalls.verificationRounds(run) : 2, (round, calls) -> {
                    dest.localSegment().fill((byte) 0);
                    run.shmem().barrierAll();
                    calls.accept(elements);
                    run.shmem().syncAll();
                    check.run();
                });
    }

    private static Trial gets(Run run) {
        SymmetricArray<?, ?> source =
                TrialBuffers.of(run, run.bytes(), run.bytes()).source();
        LocalElements.set(source, 0, run.answersLead() ? ScalarCalls.VALUE : 0);
        Operation get = ScalarCalls.get(source, run.partner());
        return QueryTrials.expecting(run, get, ScalarCalls.VALUE)
                .verifyCalls(TransferCalls.verificationRounds(run), (round, calls) -> {
                    LocalElements.set(source, 0, run.answersLead() ? round : 0);
                    run.shmem().barrierAll();
                    if (run.leads()) {
                        run.expect(round, get.call(0), "the answer");
                    }
                });
    }

    /**
     * Keeps the target PE in a busy loop, in which it makes no network progress, until the lead PE has taken its
     * samples.
     */
    private static Trial whilePartnerComputes(Run run, Trial trial) {
        SymmetricLongArray roundsDone = run.longs(1);
        long[] rounds = {0};
        return trial.afterRound(() -> {
            long round = ++rounds[0];
            if (run.leads()) {
                roundsDone.put(0, round, run.partner());
                run.shmem().quiet();
            }
            while (run.answersLead() && roundsDone.getLocal(0) != round) {
                Thread.onSpinWait();
            }
        });
    }
}
