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
    private static final long[] HEADLINE_SIZES = {8, 64 << 10, 256 << 10, Transfer.MIB, 4 * Transfer.MIB};
    private static final long PAUSE_NS = 1_000_000;

    /** Picks one of a transfer's calls. */
    private interface Call extends Function<Transfer<?>, Operation> {}

    public RemoteBenchmarks() {
        super("remote", "puts and gets");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                latency("shmem_put", Transfer::put).headline(HEADLINE_SIZES),
                windowed("shmem_put", BANDWIDTH, CallingPes.FIRST, Transfer::put),
                windowed("shmem_put", TWO_WAY_BANDWIDTH, CallingPes.PAIR, Transfer::put),
                windowed("shmem_put", MESSAGE_RATE, CallingPes.SENDERS, Transfer::put)
                        .headline(8),
                contiguous("shmem_put", FENCED, run -> {
                    Transfer<?> transfer = Transfer.inPlace(run);
                    return fenced(run, transfer.time(CallingPes.FIRST, transfer.put()), Transfer.window(run));
                }),
                contiguous("shmem_put", UNQUIETED, run -> {
                    Transfer<?> transfer = Transfer.inPlace(run);
                    return transfer.time(CallingPes.FIRST, transfer.put())
                            .batch(Transfer.window(run))
                            .after(run.shmem()::quiet);
                }),
                latency("shmem_get", Transfer::get).headline(HEADLINE_SIZES),
                windowed("shmem_get", BANDWIDTH, CallingPes.FIRST, Transfer::get),
                windowed("shmem_get", TWO_WAY_BANDWIDTH, CallingPes.PAIR, Transfer::get),
                latency("shmem_put_nbi", Transfer::putNbi),
                windowed("shmem_put_nbi", BANDWIDTH, CallingPes.FIRST, Transfer::putNbi),
                windowed("shmem_put_nbi", TWO_WAY_BANDWIDTH, CallingPes.PAIR, Transfer::putNbi),
                windowed("shmem_put_nbi", MESSAGE_RATE, CallingPes.SENDERS, Transfer::putNbi),
                OverlapBenchmark.of("shmem_put_nbi", Transfer::putNbi),
                latency("shmem_get_nbi", Transfer::getNbi),
                windowed("shmem_get_nbi", BANDWIDTH, CallingPes.FIRST, Transfer::getNbi),
                windowed("shmem_get_nbi", TWO_WAY_BANDWIDTH, CallingPes.PAIR, Transfer::getNbi),
                windowed("shmem_get_nbi", MESSAGE_RATE, CallingPes.SENDERS, Transfer::getNbi),
                OverlapBenchmark.of("shmem_get_nbi", Transfer::getNbi),
                stridedLatency("shmem_iput", Transfer::strided, Transfer::putStrided)
                        .headline(1024 * Long.BYTES),
                strided("shmem_iput", FENCED, run -> {
                    Transfer<?> transfer = Transfer.strided(run);
                    int window = Math.max(2, (int)
                            (Transfer.MAX_WINDOW / (run.bytes() / run.type().width())));
                    return fenced(run, transfer.time(CallingPes.FIRST, transfer.putStrided()), window);
                }),
                stridedLatency("shmem_iget", Transfer::strided, Transfer::getStrided),
                stridedLatency("shmem_ibput", Transfer::blockStrided, Transfer::putStrided),
                stridedLatency("shmem_ibget", Transfer::blockStrided, Transfer::getStrided),
                scalar("shmem_p", LATENCY, run -> puts(run, CallingPes.FIRST, 1).then(run.shmem()::quiet))
                        .headline(),
                scalar("shmem_p", MESSAGE_RATE, RemoteBenchmarks::putRate).headline(),
                WrittenLineBenchmarks.puts(),
                scalar("shmem_g", LATENCY, RemoteBenchmarks::gets).headline(),
                WrittenLineBenchmarks.gets(),
                scalar("shmem_g", "busy_target", run -> whilePartnerComputes(run, gets(run)))
                        .headline(),
                scalar("shmem_g", "busy_target_cold", RemoteBenchmarks::coldGets)
                        .headline());
    }

    private static Benchmark latency(String routine, Call call) {
        return contiguous(routine, LATENCY, run -> Transfer.inPlace(run).oneByOne(call))
                .sweep(8, 4 * Transfer.MIB, 2);
    }

    private static Benchmark stridedLatency(String routine, Function<Run, Transfer<?>> layout, Call call) {
        return strided(routine, LATENCY, run -> layout.apply(run).oneByOne(call));
    }

    private static Benchmark windowed(String routine, String method, CallingPes callers, Call call) {
        return contiguous(routine, method, run -> {
            Transfer<?> transfer = Transfer.advancing(run);
            return transfer.time(callers, call.apply(transfer))
                    .batch(Transfer.window(run))
                    .finish(run.shmem()::quiet);
        });
    }

    private static Trial fenced(Run run, Trial puts, int window) {
        return puts.then(run.shmem()::fence).batch(window).finish(run.shmem()::quiet);
    }

    static Benchmark contiguous(String routine, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(routine, method, setUp)
                .types(CType::isMovable, CType.LONG)
                .sweep(8, Transfer.MIB, 2)
                .needsPartner();
    }

    private static Benchmark strided(String routine, String method, Function<Run, Trial> setUp) {
        return contiguous(routine, method, setUp)
                .sweep(8, Transfer.MAX_STRIDED, 2)
                .strided();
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
                .verifyCalls(elements == 1 ? Transfer.verificationRounds(run) : 2, (round, calls) -> {
                    dest.localSegment().fill((byte) 0);
                    run.shmem().barrierAll();
                    calls.accept(elements);
                    run.shmem().syncAll();
                    check.run();
                });
    }

    private static Trial putRate(Run run) {
        return puts(run, CallingPes.SENDERS, Transfer.MAX_WINDOW)
                .batch(Transfer.MAX_WINDOW)
                .finish(run.shmem()::quiet);
    }

    private static Trial coldGets(Run run) {
        return whilePartnerComputes(run, gets(run)).batch(1).before(() -> LockSupport.parkNanos(PAUSE_NS));
    }

    private static Trial gets(Run run) {
        SymmetricArray<?, ?> source =
                TrialBuffers.of(run, run.bytes(), run.bytes()).source();
        LocalElements.set(source, 0, run.answersLead() ? ScalarCalls.VALUE : 0);
        Operation get = ScalarCalls.get(source, run.partner());
        return QueryTrials.expecting(run, get, ScalarCalls.VALUE)
                .verifyCalls(Transfer.verificationRounds(run), (round, calls) -> {
                    LocalElements.set(source, 0, run.answersLead() ? round : 0);
                    run.shmem().barrierAll();
                    if (run.leads()) {
                        run.expect(round, get.call(0), "the answer");
                    }
                });
    }

    /** Keeps the target PE spinning, with no network progress, until the lead PE has taken its samples. */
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
