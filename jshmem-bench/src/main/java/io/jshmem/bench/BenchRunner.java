package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Harness;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.result.PassMerger;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Runs the requested benchmarks on one PE. Only PE 0 prints results and writes files. */
final class BenchRunner {
    private final BenchRequest request;
    private final PrintWriter out;
    private final boolean terminal;
    private @Nullable RunReporter reporter;

    BenchRunner(BenchRequest request, PrintWriter out, boolean terminal) {
        this.request = request;
        this.out = out;
        this.terminal = terminal;
    }

    /** Runs the benchmarks, with all other PEs. */
    void measure(Shmem shmem) {
        if (shmem.myPe() != 0) {
            try (Harness harness = new Harness(shmem, request.rowOptions, request.budget, (_, _) -> {})) {
                for (int pass = 0; pass < request.passes; pass++) {
                    request.chosen.forEach(
                            (category, all) -> all.forEach(benchmark -> harness.run(category.name(), benchmark)));
                }
            }
            return;
        }
        // PE 0 may be on another host than the launcher, which checked its own.
        OutputFiles.check(request.options);
        Limits limits = request.readLimits();
        List<String> hostOfPe = Harness.hostOfPe(shmem);
        Pairing pairing = Pairing.of(request.rowOptions.pair(), hostOfPe);
        Map<String, String> environment = RunEnvironment.describe(shmem, pairing, request.arguments);
        ResultTables.printHeader(shmem, environment, out);
        SampleLog log = new SampleLog();
        BiConsumer<ResultRow, Histogram> samples = request.options.hlog == null ? (_, _) -> {} : log::add;
        List<ResultRow> rows = new ArrayList<>();
        try (Harness harness = new Harness(shmem, request.rowOptions, request.budget, samples);
                ProgressLine progress = new ProgressLine(
                        out, terminal, request.passes * request.benchmarks().size())) {
            for (int pass = 1; pass <= request.passes; pass++) {
                for (Map.Entry<Category, List<Benchmark>> chosen : request.chosen.entrySet()) {
                    for (Benchmark benchmark : chosen.getValue()) {
                        progress.begin(benchmark.routine() + " " + benchmark.method());
                        harness.run(chosen.getKey().name(), benchmark);
                    }
                    if (pass == request.passes) {
                        progress.clear();
                        rows.addAll(finish(chosen.getKey(), harness));
                    }
                }
            }
            Results results = new Results(
                    Shmem.name(),
                    shmem.nPes(),
                    shmem.transport(),
                    environment,
                    rows,
                    harness.skipped(),
                    harness.links());
            reporter = new RunReporter(request, results, hostOfPe, limits, log, out);
        }
    }

    /** Reports the results. Call this after finalize, so that no PE competes with the native baseline for a core. */
    void report() throws IOException {
        if (reporter != null) {
            reporter.run();
        }
    }

    /** Prints a category's table after its last pass, and returns its rows. */
    private List<ResultRow> finish(Category category, Harness harness) {
        List<ResultRow> passes = harness.rows().stream()
                .filter(row -> row.category().equals(category.name()))
                .toList();
        List<ResultRow> rows = PassMerger.merge(passes).stream()
                .map(row -> row.isNoisy() ? row.withRemark("noisy") : row)
                .toList();
        ResultTables.print(category, rows, harness.skipped(), out);
        return rows;
    }
}
