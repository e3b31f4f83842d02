package io.jshmem.bench;

import io.jshmem.bench.baseline.HostLayout;
import io.jshmem.bench.baseline.NativeBaseline;
import io.jshmem.bench.baseline.ProgramJobs;
import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonText;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes and prints the results of a run, on PE 0. If one step fails, the others still run. */
final class RunReporter {
    private interface Writing {
        void to(Path file) throws IOException;
    }

    final SampleLog log = new SampleLog();
    private final BenchRequest request;
    private final List<String> hostOfPe;
    private final Limits limits;
    private final PrintWriter out;
    private final List<String> failures = new ArrayList<>();

    /** Checks the files again, since PE 0 may be on another host than the launcher, which checked its own. */
    RunReporter(BenchRequest request, List<String> hostOfPe, PrintWriter out) {
        OutputFiles.check(request.options);
        this.request = request;
        this.hostOfPe = hostOfPe;
        this.limits = request.readLimits();
        this.out = out;
    }

    /**
     * Writes the files, runs the native baseline if asked, and prints the summary.
     *
     * @throws IOException with all that went wrong, and the limits that were missed
     */
    void run(Results measured) throws IOException {
        BenchOptions options = request.options;
        List<LabelledResults> sources = new ArrayList<>(
                request.programs.isEmpty()
                        ? List.of(new LabelledResults("jshmem", measured))
                        : new ProgramJobs(baseline(), failures::add).run(request.programs, measured));
        Results ours = sources.getFirst().results();
        write(options.json, file -> ResultJson.write(ours, file));
        write(options.csv, file -> ResultCsv.write(ours, file));
        write(options.hlog, log::write);
        if (options.baseline.wanted() && request.programs.isEmpty()) {
            sources.addAll(runBaseline(measured));
        }
        Comparison comparison = Comparison.of(sources);
        if (sources.size() > 1) {
            out.println();
            ComparisonText.printRows(comparison, out);
            write(
                    options.baseline.json(),
                    file -> ResultJson.write(sources.get(1).results(), file));
        }
        write(options.html, file -> HtmlReport.write(comparison, file));
        if (request.programs.isEmpty()) {
            RunSummary.print(ours, out);
        }
        List<String> missed = limits.missed(ours.rows());
        if (!limits.limits().isEmpty()) {
            out.println(missed.isEmpty() ? "All limits hold." : "Limits are missed.");
        }
        failures.addAll(missed);
        request.chosen.keySet().forEach(category -> failures.addAll(category.failures(ours.rows())));
        if (sources.size() > 1) {
            ComparisonText.printSummary(comparison, out);
        }
        if (!failures.isEmpty()) {
            throw new IOException(String.join(System.lineSeparator(), failures));
        }
    }

    private NativeBaseline baseline() {
        Pairing pairing = Pairing.of(request.rowOptions.pair(), hostOfPe);
        return new NativeBaseline(
                request.options.baseline, request.budget, request.passes, HostLayout.of(hostOfPe), pairing, out);
    }

    private List<LabelledResults> runBaseline(Results measured) {
        try {
            return baseline().run(measured);
        } catch (IOException e) {
            failures.add("--native: " + e.getMessage());
            return List.of();
        }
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
