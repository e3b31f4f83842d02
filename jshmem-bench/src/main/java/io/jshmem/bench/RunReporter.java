package io.jshmem.bench;

import io.jshmem.bench.baseline.HostLayout;
import io.jshmem.bench.baseline.NativeBaseline;
import io.jshmem.bench.baseline.NativePasses;
import io.jshmem.bench.baseline.ProgramJobs;
import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonText;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.PassMatcher;
import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the native baseline, and writes and prints the results of a run, on PE 0. If one step fails, the others still run. */
final class RunReporter {
    private interface Writing {
        void to(Path file) throws IOException;
    }

    final SampleLog log = new SampleLog();
    private final BenchRequest request;
    private final NativeBaseline baseline;
    private final NativePasses nativePasses;
    private final Limits limits;
    private final PrintWriter out;
    private final List<String> failures = new ArrayList<>();
    private List<LabelledResults> nativeResults = List.of();

    /** Checks the files again, since PE 0 may be on another host than the launcher, which checked its own. */
    RunReporter(BenchRequest request, List<String> hostOfPe, PrintWriter out) {
        OutputFiles.check(request.options);
        this.request = request;
        Pairing pairing = Pairing.of(request.rowOptions.pair(), hostOfPe);
        this.baseline = new NativeBaseline(
                request.options.baseline, request.budget, request.passes, HostLayout.of(hostOfPe), pairing, out);
        this.nativePasses = new NativePasses(baseline);
        this.limits = request.readLimits();
        this.out = out;
    }

    /** Runs one pass of the native baseline, on the rows of one of our passes. After a failure it does nothing. */
    void runNativePass(Results ours) {
        if (failures.isEmpty()) {
            try {
                nativePasses.run(ours);
            } catch (IOException e) {
                failures.add("--native: " + e.getMessage());
            }
        }
    }

    /** Returns those of our passes that can be compared with the native ones; all, if there are none. */
    List<ResultRow> matchNativePasses(List<ResultRow> ours) {
        nativePasses.close();
        PassMatcher matcher = new PassMatcher(ours, nativePasses.rows());
        nativeResults = nativePasses.results(ours, matcher);
        return matcher.select(ours);
    }

    /**
     * Runs the whole programs if asked, writes the files, and prints the summary.
     *
     * @throws IOException with all that went wrong, and the limits that were missed
     */
    void run(Results measured) throws IOException {
        BenchOptions options = request.options;
        List<LabelledResults> sources = new ArrayList<>(
                request.programs.isEmpty()
                        ? List.of(new LabelledResults("jshmem", measured))
                        : new ProgramJobs(baseline, failures::add).run(request.programs, measured));
        sources.addAll(nativeResults);
        Comparison comparison = Comparison.of(sources);
        ComparisonText text = new ComparisonText(comparison, out);
        if (sources.size() > 1) {
            out.println();
            sources.forEach(text::printSource);
            text.printRows();
            text.countUnpaired("");
            out.println();
        }
        Results ours = sources.getFirst().results();
        write(options.json, file -> ResultJson.write(ours, file));
        write(options.csv, file -> ResultCsv.write(ours, file));
        write(options.hlog, log::write);
        if (sources.size() > 1) {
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
        request.catalog.forEach(category -> failures.addAll(category.failures(ours.rows())));
        if (sources.size() > 1) {
            out.println();
            text.printResult();
        }
        if (!failures.isEmpty()) {
            throw new IOException(String.join(System.lineSeparator(), failures));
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
