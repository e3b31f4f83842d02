package io.jshmem.bench;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonText;
import io.jshmem.bench.compare.Source;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.twin.Site;
import io.jshmem.bench.twin.Twin;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PE 0 does with a run's results. A step that fails does not keep the others from being done. */
final class Conclusion {
    private interface Writing {
        void to(Path file) throws IOException;
    }

    private final BenchRequest request;
    private final Results ours;
    private final List<String> hostOfPe;
    private final Limits limits;
    private final SampleLog log;
    private final PrintWriter out;
    private final List<String> failures = new ArrayList<>();

    Conclusion(
            BenchRequest request, Results ours, List<String> hostOfPe, Limits limits, SampleLog log, PrintWriter out) {
        this.request = request;
        this.ours = ours;
        this.hostOfPe = hostOfPe;
        this.limits = limits;
        this.log = log;
        this.out = out;
    }

    /**
     * Writes the files, runs the C twin if asked, and prints the summary.
     *
     * @throws IOException with all that went wrong, and the limits that were missed
     */
    void run() throws IOException {
        BenchOptions options = request.options;
        write(options.json, file -> ResultJson.write(ours, file));
        write(options.csv, file -> ResultCsv.write(ours, file));
        write(options.hlog, log::write);
        List<Source> sources = new ArrayList<>(List.of(new Source("jshmem", ours)));
        if (options.twin.wanted()) {
            sources.addAll(runTwin());
        }
        Comparison comparison = Comparison.of(sources);
        if (sources.size() > 1) {
            out.println();
            ComparisonText.printRows(comparison, out);
            write(options.twin.json(), file -> ResultJson.write(sources.get(1).results(), file));
        }
        write(options.html, file -> HtmlReport.write(comparison, file));
        Summary.print(ours, out);
        List<String> missed = limits.missed(ours.rows());
        if (limits.size() > 0) {
            out.println(missed.isEmpty() ? "All limits hold." : "Limits are missed.");
        }
        failures.addAll(missed);
        request.chosen.keySet().forEach(category -> failures.addAll(category.failures(ours.rows())));
        if (sources.size() > 1) {
            ComparisonText.printVerdict(comparison, out);
        }
        if (!failures.isEmpty()) {
            throw new IOException(String.join(System.lineSeparator(), failures));
        }
    }

    private List<Source> runTwin() {
        try {
            Pairing pairing = Pairing.of(request.shapes.pair(), hostOfPe);
            return new Twin(request.options.twin, request.pace, request.passes, Site.of(hostOfPe), pairing, out)
                    .run(ours);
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
