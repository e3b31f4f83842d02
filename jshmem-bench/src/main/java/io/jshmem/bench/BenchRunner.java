package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Harness;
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
    private @Nullable Results results;

    BenchRunner(BenchRequest request, PrintWriter out, boolean terminal) {
        this.request = request;
        this.out = out;
        this.terminal = terminal;
    }

    /** Runs the benchmarks, with all other PEs. */
    void measure(Shmem shmem) {
        boolean reports = shmem.myPe() == 0;
        Map<String, String> environment = Map.of();
        BiConsumer<ResultRow, Histogram> samples = (_, _) -> {};
        if (reports) {
            reporter = new RunReporter(request, Harness.hostOfPe(shmem), out);
            environment = RunEnvironment.describe(shmem, request);
            ResultTables.printHeader(shmem, environment, out);
            samples = request.options.hlog == null ? samples : reporter.log::add;
        }
        List<ResultRow> rows = new ArrayList<>();
        try (Harness harness = new Harness(shmem, request.rowOptions, request.budget, samples);
                ProgressLine progress = new ProgressLine(
                        out,
                        terminal && reports,
                        request.passes * request.benchmarks().size())) {
            for (int pass = 1; pass <= request.passes; pass++) {
                for (Map.Entry<Category, List<Benchmark>> chosen : request.chosen.entrySet()) {
                    for (Benchmark benchmark : chosen.getValue()) {
                        progress.begin(benchmark.routine() + " " + benchmark.method());
                        harness.run(chosen.getKey().name(), benchmark);
                    }
                    if (reports && pass == request.passes) {
                        progress.clear();
                        rows.addAll(finish(chosen.getKey(), harness));
                    }
                }
            }
            results = new Results(
                    Shmem.name(),
                    shmem.nPes(),
                    shmem.transport(),
                    environment,
                    rows,
                    harness.skipped(),
                    harness.links());
        }
    }

    /** Reports the results. Call this after finalize, so that no PE competes with the native baseline for a core. */
    void report() throws IOException {
        if (reporter != null && results != null) {
            reporter.run(results);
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
