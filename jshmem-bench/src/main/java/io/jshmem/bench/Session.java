package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonText;
import io.jshmem.bench.compare.Source;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Harness;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.twin.Twin;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One PE's run of a request. PE 0 prints and writes; the others only measure. */
final class Session implements Harness.Listener {
    private interface Writing {
        void to(Path file) throws IOException;
    }

    private final Request request;
    private final PrintWriter out;
    private final boolean terminal;
    private final List<ResultRow> rows = new ArrayList<>();
    private final List<Skipped> skipped = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final SampleLog log = new SampleLog();
    private Map<String, Integer> hosts = Map.of();
    private @Nullable Results results;

    Session(Request request, PrintWriter out, boolean terminal) {
        this.request = request;
        this.out = out;
        this.terminal = terminal;
    }

    /** Runs the benchmarks, with all other PEs. */
    void measure(Shmem shmem) {
        if (shmem.myPe() != 0) {
            try (Harness harness = new Harness(shmem, request.shapes, request.pace, new Harness.Listener() {})) {
                request.chosen.forEach(
                        (category, all) -> all.forEach(benchmark -> harness.run(category.name(), benchmark)));
            }
            return;
        }
        // PE 0 may be on another host than the launcher, which checked its own.
        OutputFiles.check(request.options);
        Map<String, String> environment = Environment.describe(shmem, request.arguments);
        Tables.printHeader(shmem, environment, out);
        hosts = Environment.hosts(shmem);
        int total = request.chosen.values().stream().mapToInt(List::size).sum();
        try (Harness harness = new Harness(shmem, request.shapes, request.pace, this);
                Progress progress = new Progress(out, terminal, total)) {
            request.chosen.forEach((category, benchmarks) -> {
                int firstRow = rows.size();
                int firstSkipped = skipped.size();
                for (Benchmark benchmark : benchmarks) {
                    progress.begin(benchmark.routine() + " " + benchmark.method());
                    harness.run(category.name(), benchmark);
                }
                progress.clear();
                Tables.print(
                        category,
                        rows.subList(firstRow, rows.size()),
                        skipped.subList(firstSkipped, skipped.size()),
                        out);
            });
        }
        results = new Results(Shmem.name(), shmem.nPes(), shmem.transport(), environment, rows, skipped);
    }

    /**
     * Runs the C twin if asked, and writes the files. Call it after finalize, when no PE uses a core. A step that fails
     * does not keep the others from being done.
     */
    void conclude() throws IOException {
        Results ours = results;
        if (ours == null) {
            return;
        }
        BenchOptions options = request.options;
        write(options.json, file -> ResultJson.write(ours, file));
        write(options.csv, file -> ResultCsv.write(ours, file));
        write(options.hlog, log::write);
        List<Source> sources = new ArrayList<>(List.of(new Source("jshmem", ours)));
        if (options.twin.wanted()) {
            try {
                Results theirs = new Twin(options.twin, request.pace, hosts, out).run(ours);
                sources.add(new Source("native", theirs));
                out.println();
                ComparisonText.print(Comparison.of(sources), out);
                write(options.twin.json(), file -> ResultJson.write(theirs, file));
            } catch (IOException e) {
                failures.add("--native: " + e.getMessage());
            }
        }
        write(options.html, file -> HtmlReport.write(Comparison.of(sources), file));
        if (!failures.isEmpty()) {
            throw new IOException(String.join(System.lineSeparator(), failures));
        }
    }

    @Override
    public void sampled(ResultRow row, Histogram picoseconds) {
        if (request.options.hlog != null) {
            log.add(row, picoseconds);
        }
    }

    @Override
    public void measured(ResultRow row) {
        rows.add(row);
    }

    @Override
    public void skipped(Skipped one) {
        skipped.add(one);
    }

    private void write(@Nullable Path file, Writing writing) {
        if (file != null) {
            try {
                writing.to(file);
                out.println("Wrote " + file);
            } catch (IOException e) {
                failures.add("cannot write " + file + ": " + e);
            }
        }
    }
}
