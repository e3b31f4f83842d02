package io.jshmem.bench.routines;

import io.jshmem.Context;
import io.jshmem.ContextOption;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** Several threads of one PE call its partner at once, each on a context and a cache line of its own. */
final class ThreadedCalls {
    private static final int LINE = 16;

    /** Makes one thread's call. */
    private interface Call {
        Operation on(SymmetricLongArray cell, int pe);
    }

    private final Run run;
    private final int batch;
    private final List<CompletableFuture<Void>> helpers = new ArrayList<>();
    private final AtomicInteger working = new AtomicInteger();
    private volatile long started;
    private volatile boolean ended;

    private ThreadedCalls(Run run, int batch) {
        this.run = run;
        this.batch = batch;
    }

    static Benchmark puts(int threads) {
        return of("shmem_p", threads, Transfer.MAX_WINDOW, calls -> ScalarCalls.VALUE, (cell, pe) -> i -> {
            cell.put(0, ScalarCalls.VALUE, pe);
            return 0;
        });
    }

    static Benchmark fetchAdds(int threads) {
        return of(
                "shmem_atomic_fetch_add",
                threads,
                256,
                calls -> calls,
                (cell, pe) -> i -> cell.atomicFetchAdd(0, 1, pe));
    }

    private static Benchmark of(String routine, int threads, int batch, LongUnaryOperator valueAfter, Call call) {
        Consumer<Run> body = run -> {
            SymmetricLongArray cells = run.longs((long) threads * LINE);
            ThreadedCalls group = new ThreadedCalls(run, batch);
            try {
                ResultRow row = run.measure(group.trial(cells, threads, call).verify(calls -> {
                    for (long thread = 0; run.answersLead() && thread < threads; thread++) {
                        run.expect(valueAfter.applyAsLong(calls), cells.getLocal(thread * LINE), "a thread's element");
                    }
                }));
                run.report(row.withFigure("total_calls_per_s", threads * row.callsPerSecond()));
            } finally {
                group.end();
            }
        };
        return Benchmark.custom(routine, "threads_" + threads, body)
                .type(CType.LONG)
                .needsPartner();
    }

    private Trial trial(SymmetricLongArray cells, int threads, Call call) {
        for (long thread = 1; run.leads() && thread < threads; thread++) {
            SymmetricLongArray cell = cells.slice(thread * LINE, 1);
            helpers.add(CompletableFuture.runAsync(
                    () -> help(cell, call), task -> Thread.ofPlatform().daemon().start(task)));
        }
        Context context = run.shmem().createContext(ContextOption.PRIVATE);
        run.onClose(context::close);
        return CallingPes.FIRST
                .time(run, call.on(cells.on(context), run.partner()))
                .batch(batch)
                .before(this::startHelpers)
                .finish(() -> {
                    context.quiet();
                    awaitHelpers();
                });
    }

    private void help(SymmetricLongArray cell, Call call) {
        try (Context context = run.shmem().createContext(ContextOption.PRIVATE)) {
            Operation operation = call.on(cell.on(context), run.partner());
            for (long sample = 1; awaitStart(sample); sample++) {
                for (int i = 0; i < batch; i++) {
                    operation.call(i);
                }
                context.quiet();
                working.decrementAndGet();
            }
        }
    }

    /** Helpers yield and do not sleep, since waking them would take longer than a sample. */
    private boolean awaitStart(long sample) {
        while (started < sample && !ended) {
            Thread.yield();
        }
        return !ended;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the timed thread writes it.
    private void startHelpers() {
        working.set(helpers.size());
        started++;
    }

    private void awaitHelpers() {
        while (working.get() > 0) {
            for (int i = 0; i < helpers.size(); i++) {
                // Throws if that helper has failed.
                helpers.get(i).getNow(null);
            }
            Thread.yield();
        }
    }

    private void end() {
        ended = true;
        helpers.forEach(helper -> helper.exceptionally(_ -> null).join());
    }
}
