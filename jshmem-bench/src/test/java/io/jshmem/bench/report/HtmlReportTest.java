package io.jshmem.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
    private static final String MARKUP = "</script><img src=x>\"&{{title}}";

    private static final double NOISY_NS = 77;

    @TempDir
    Path directory;

    private static LabelledResults source(String label, double... times) {
        List<ResultRow> rows = new ArrayList<>();
        for (double ns : times) {
            rows.add(ResultRow.of("remote", "shmem_put", "long", "latency", 8L << rows.size(), ns)
                    .withSamples(100, 10)
                    .withSpread(ns == NOISY_NS ? 1 : ns, 2 * ns, 3 * ns, List.of()));
        }
        List<Skipped> skipped = List.of(new Skipped("locking", "shmem_set_lock", "contended", "needs 2 PEs"));
        return new LabelledResults(label, new Results("jshmem", 2, "shm", Map.of("host", MARKUP), rows, skipped, null));
    }

    private Path page(LabelledResults... sources) throws IOException {
        Path file = directory.resolve("report.html");
        HtmlReport.write(Comparison.of(List.of(sources)), file);
        return file;
    }

    @Test
    void thePageCountsWinsAndLossesAndKeepsLabelsAndHostsAsText() throws IOException {
        Document page = Jsoup.parse(page(source("ours", 10, 100, 9), source(MARKUP, 40, 25, 9, 7)));
        assertThat(page.select(".result").text())
                .isEqualTo("ours against " + MARKUP
                        + ": 1 faster, 1 tied, 1 slower, 0 within noise; geometric mean 1.00x");
        assertThat(page.select(".score tbody tr").text()).isEqualTo("remote 1 1 1 0 1.00x");
        assertThat(page.select("td.win, td.loss").eachText()).containsExactly("4.00x", "0.25x");
        assertThat(page.select("summary").eachText()).contains("Not paired: only in " + MARKUP + " (1)");
        assertThat(page.select("dd").eachText()).contains(MARKUP);
        assertThat(page.select("img, link, [src], [href]:not([href^=#])")).isEmpty();
    }

    @Test
    void oneRunShowsItsPercentilesAndWhatWasSkipped() throws IOException {
        Document page = Jsoup.parse(page(source("ours", 10)));
        assertThat(page.select(".sortable tbody tr").eachText())
                .containsExactly(
                        "shmem_put long latency 8 B 10.0 ns 10.0 ns 20.0 ns 30.0 ns 100 800 MB/s",
                        "shmem_set_lock contended needs 2 PEs");
    }

    @Test
    void thePageOpensWithTheMachineTheTrustAndTheHeadlinesAndHasASectionForEachCategory() throws IOException {
        ResultRow barrier = ResultRow.of("collectives", "shmem_barrier_all", "", "latency", 0, 900)
                .withSpread(100.0, null, 9000, List.of());
        List<ResultRow> rows = List.of(source("", 10).results().rows().getFirst(), barrier);
        Map<String, String> facts = Map.of("hosts", "a (1 PE), b (1 PE)", "cpu", "Z80", "date", "2027-01-02T03:04:05Z");

        Document page = Jsoup.parse(
                page(new LabelledResults("x", new Results("jshmem 9", 2, "tcp", facts, rows, List.of(), null))));

        assertThat(page.title()).isEqualTo("jshmem 9: 2 PEs on a, b");
        assertThat(page.select("header").text())
                .containsSubsequence("Z80", "transport tcp", "2027-01-02 03:04 UTC", "1 of 2 rows is noisy")
                .containsSubsequence("put and quiet 10.0 ns shmem_put", "barrier 900 ns noisy shmem_barrier_all");
        assertThat(page.select("nav a"))
                .map(link -> link.text() + " "
                        + page.select(link.attr("href")).select("h2").text())
                .containsExactly("remote remote", "collectives collectives", "environment environment");
    }

    @Test
    void theHeatMapDarkensASlowHostsLinksAndKeepsItsNameAsText() throws IOException {
        LinkMap links = new LinkMap(
                List.of("a", "b", MARKUP),
                List.of(List.of(0.0, 9.0, 9.0), List.of(9.0, 0.0, 9.0), List.of(9.0, 9.0, 0.0)),
                List.of(List.of(0.0, 80.0, 10.0), List.of(80.0, 0.0, 10.0), List.of(80.0, 80.0, 0.0)));
        Document page = Jsoup.parse(page(
                new LabelledResults("ours", new Results("jshmem", 3, "udp", Map.of(), List.of(), List.of(), links))));
        assertThat(page.select(".heat td.shade5").eachAttr("title"))
                .containsExactly("a to " + MARKUP + ": 10.0 MB/s", "b to " + MARKUP + ": 10.0 MB/s");
        assertThat(page.select(".warning .finding").text()).startsWith("slow host " + MARKUP);
        assertThat(page.select("img")).isEmpty();
    }

    @Test
    @Tag("system")
    void inABrowserRowsOfSeveralPeCountsMakeACurve() throws Exception {
        List<ResultRow> rows = Stream.of(2, 4, 8)
                .map(pes -> ResultRow.of("scaling", "shmem_sync", "", "on_" + pes + "_pes", 0, 100.0 * pes)
                        .withFigure(ResultRow.TEAM_SIZE, pes))
                .collect(Collectors.toList());
        Stream.of(1, 2)
                .forEach(pes -> rows.add(
                        ResultRow.of("teams", "split", "", "on_" + pes, 0, 5).withFigure(ResultRow.TEAM_SIZE, pes)));
        Document page = render(
                page(new LabelledResults("ours", new Results("jshmem", 8, "shm", Map.of(), rows, List.of(), null))));
        assertThat(page.select(".u-title").eachText()).containsExactly("shmem_sync");
        assertThat(page.select(".panel"))
                .as("two points make no plot, and no panel is empty")
                .hasSize(1);
    }

    @Test
    @Tag("system")
    void inABrowserThePlotsAreDrawnAndTheTablesSortAndFilter() throws Exception {
        Path file = page(source("ours", 10, 100, 9), source(MARKUP, 40, 25, 9, NOISY_NS));
        Files.writeString(file, """
                <script>
                document.querySelectorAll(".sortable th")[4].click();
                Object.assign(document.getElementById("filter"), { value: "REMOTE put latency" }).dispatchEvent(new Event("input"));
                setTimeout(() => document.querySelectorAll("canvas").forEach(canvas => {
                  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
                  canvas.dataset.hasCurve = new Uint32Array(pixels.buffer).includes(0xffb27200);
                  canvas.dataset.hasRing = new Uint32Array(pixels.buffer).includes(0xff1f12c1);
                }));
                </script>
                """, StandardOpenOption.APPEND);
        Document page = render(file);
        assertThat(page.select(".u-title").eachText())
                .containsExactly("Time of a call", "Bandwidth", "Percentiles of batch means, 8 B");
        assertThat(page.select("canvas[data-has-curve=true]")).hasSize(3);
        assertThat(page.select("canvas[data-has-ring=true]")).hasSize(2);
        assertThat(page.select(".u-label").eachText()).contains(MARKUP, "noisy");
        assertThat(page.select("img")).isEmpty();
        assertThat(page.select(".sortable tbody tr:not([hidden]) td:eq(4)").eachText())
                .containsExactly("9.00 ns", "10.0 ns", "100 ns", "77.0 ns");
        assertThat(page.select("tr[hidden]")).hasSize(2);
    }

    private Document render(Path file) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                ("chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
                                + " --disable-component-update --disable-sync --virtual-time-budget=3000 --dump-dom")
                        .split(" ")));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add("--user-data-dir=" + directory.resolve("profile"));
        command.add(file.toUri().toString());
        Path dom = directory.resolve("dom.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(90, TimeUnit.SECONDS)).isTrue();
        } finally {
            browser.descendants().forEach(ProcessHandle::destroyForcibly);
            browser.destroyForcibly();
        }
        return Jsoup.parse(dom);
    }
}
