package io.jshmem.bench;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Harness;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.harness.RdmaDevices;
import io.jshmem.bench.result.PassMerger;
import io.jshmem.bench.result.Reliability;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Runs the requested benchmarks on one PE. Only PE 0 prints results and writes files. */
final class BenchRunner {
    private static final long SLEEP_NS = 100_000_000;

    private final BenchRequest request;
    private final PrintWriter out;
    private final boolean terminal;
    private final ResultTables tables;
    private final Map<String, String> environment = new LinkedHashMap<>();
    private @Nullable RunReporter reporter;
    private @Nullable Results results;

    BenchRunner(BenchRequest request, PrintWriter out, boolean terminal) {
        this.request = request;
        this.out = out;
        this.terminal = terminal;
        this.tables = new ResultTables(out, request.options.wide);
    }

    /** Runs the benchmarks, with all other PEs. With {@code --native}, a pass of the baseline follows each pass. */
    void measure(Shmem shmem) {
        boolean reports = shmem.myPe() == 0;
        boolean alternates = request.options.baseline.wanted() && request.programs.isEmpty();
        BiConsumer<ResultRow, Histogram> samples = (_, _) -> {};
        OptionalInt rdmaPe = RdmaDevices.firstPe(shmem);
        if (reports) {
            reporter = new RunReporter(request, HostNames.ofPes(shmem), out);
            environment.putAll(RunEnvironment.describe(shmem, request, rdmaPe));
            tables.printHeader(shmem, environment);
            samples = request.options.hlog == null ? samples : reporter.log::add;
        }
        MachineLoad load = new MachineLoad();
        try (Harness harness = new Harness(shmem, request.rowOptions, request.budget, samples);
                ProgressLine progress = new ProgressLine(
                        out,
                        terminal && reports,
                        request.passes * request.benchmarks().size())) {
            for (int pass = 1; pass <= request.passes; pass++) {
                runPass(harness, progress, reports && !alternates && pass == request.passes);
                if (alternates) {
                    progress.clear();
                    runNativePass(shmem, harness);
                }
            }
            if (request.programs.isEmpty()) {
                environment.put(Reliability.BUSY, load.describe(shmem));
            }
            if (reporter != null) {
                Results all = results(shmem, harness, reporter.matchNativePasses(harness.rows()));
                if (alternates) {
                    request.chosen.keySet().forEach(category -> tables.print(category, all.rows(), all.skipped()));
                }
                results = all;
            }
        }
    }

    /** Reports the results. Call this after finalize, so that no PE competes with the whole programs for a core. */
    void report() throws IOException {
        if (reporter != null && results != null) {
            reporter.run(results);
        }
    }

    private void runPass(Harness harness, ProgressLine progress, boolean prints) {
        request.chosen.forEach((category, benchmarks) -> {
            for (Benchmark benchmark : benchmarks) {
                progress.begin(benchmark.routine() + " " + benchmark.method());
                harness.run(category.name(), benchmark);
            }
            if (prints) {
                progress.clear();
                tables.print(category, merge(harness.rows()), harness.skipped());
            }
        });
    }

    /** The other PEs sleep meanwhile. In a barrier they would wake hundreds of times a second. */
    private void runNativePass(Shmem shmem, Harness harness) {
        SymmetricLongArray done = shmem.heap().allocateLongs(1);
        if (reporter != null) {
            reporter.runNativePass(results(shmem, harness, harness.rows()));
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                done.put(0, 1, pe);
            }
            shmem.quiet();
        }
        while (!done.test(0, Cmp.EQ, 1)) {
            LockSupport.parkNanos(SLEEP_NS);
        }
        shmem.heap().free(done);
    }

    private Results results(Shmem shmem, Harness harness, List<ResultRow> passes) {
        return new Results(
                Shmem.name(),
                shmem.nPes(),
                shmem.transport(),
                environment,
                merge(passes),
                harness.skipped(),
                harness.links());
    }

    private static List<ResultRow> merge(List<ResultRow> passes) {
        return PassMerger.merge(passes).stream()
                .map(row -> row.isNoisy() ? row.withRemark("noisy") : row)
                .toList();
    }
}
