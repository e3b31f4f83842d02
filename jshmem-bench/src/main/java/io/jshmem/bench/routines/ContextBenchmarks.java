package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Context;
import io.jshmem.ContextOption;
import io.jshmem.SessionOption;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Contexts and sessions, and the same calls on the default context and on a private one. */
public final class ContextBenchmarks extends Category {
    private static final int BATCH = 16;

    public ContextBenchmarks() {
        super("comms", "contexts and sessions");
    }

    @Override
    public List<Benchmark> benchmarks() {
        Function<Run, Context> byDefault = run -> run.shmem().defaultContext();
        return List.of(
                Benchmark.of("shmem_ctx_create", LATENCY, run -> {
                    Shmem shmem = run.shmem();
                    CreatedObjects<Context> created = new CreatedObjects<>(run, Context::close);
                    return created.timeCreating(BATCH, i -> created.keep(shmem.createContext()))
                            .onlyIf(run.leads());
                }),
                Benchmark.of("shmem_team_create_ctx", LATENCY, run -> {
                    Team team = TeamBenchmarks.reversed(run);
                    run.onClose(team::destroy);
                    CreatedObjects<Context> created = new CreatedObjects<>(run, Context::close);
                    return created.timeCreating(BATCH, i -> created.keep(team.createContext()))
                            .onlyIf(run.leads());
                }),
                Benchmark.of("shmem_ctx_destroy", LATENCY, run -> {
                    CreatedObjects<Context> created = new CreatedObjects<>(run, Context::close);
                    return created.timeDestroying(
                                    BATCH,
                                    run.shmem()::createContext,
                                    () -> created.take().close())
                            .onlyIf(run.leads());
                }),
                Benchmark.of("shmem_ctx_get_team", LATENCY, run -> {
                    Context context = privateContext(run);
                    Team world = run.shmem().world();
                    return QueryTrials.expecting(
                            run, i -> QueryTrials.bit(context.team().equals(world)), 1);
                }),
                Benchmark.of("shmem_ctx_session_start", LATENCY, run -> {
                    Context[] contexts = privateContexts(run);
                    return CallingPes.FIRST
                            .time(run, noResult(i -> contexts[i].startSession(SessionOption.BATCH)))
                            .batch(contexts.length)
                            .after(() -> Stream.of(contexts).forEach(Context::stopSession));
                }),
                Benchmark.of("shmem_ctx_session_stop", LATENCY, run -> {
                    Context[] contexts = privateContexts(run);
                    return CallingPes.FIRST
                            .time(run, noResult(i -> contexts[i].stopSession()))
                            .batch(contexts.length)
                            .before(() ->
                                    Stream.of(contexts).forEach(context -> context.startSession(SessionOption.BATCH)));
                }),
                put("default_ctx", byDefault),
                put("private_ctx", ContextBenchmarks::privateContext),
                fetchAdd("default_ctx", byDefault),
                fetchAdd("private_ctx", ContextBenchmarks::privateContext));
    }

    private static Context privateContext(Run run) {
        Context context = run.shmem().createContext(ContextOption.PRIVATE);
        run.onClose(context::close);
        return context;
    }

    private static Context[] privateContexts(Run run) {
        return Stream.generate(() -> privateContext(run)).limit(8 * BATCH).toArray(Context[]::new);
    }

    private static Benchmark put(String method, Function<Run, Context> contextOf) {
        return Benchmark.paired("shmem_put", method, CType.LONG, run -> {
            Transfer<?> transfer = Transfer.inPlace(run);
            Context context = contextOf.apply(run);
            return transfer.time(CallingPes.FIRST, transfer.putOn(context)).then(context::quiet);
        });
    }

    private static Benchmark fetchAdd(String method, Function<Run, Context> contextOf) {
        return Benchmark.paired("shmem_atomic_fetch_add", method, CType.LONG, run -> {
            SymmetricLongArray counter = run.longs(1).on(contextOf.apply(run));
            int pe = run.partner();
            return CallingPes.FIRST
                    .time(run, i -> counter.atomicFetchAdd(0, 1, pe))
                    .verify(calls -> run.expect(run.answersLead() ? calls : 0, counter.getLocal(0), "the counter"));
        });
    }
}
