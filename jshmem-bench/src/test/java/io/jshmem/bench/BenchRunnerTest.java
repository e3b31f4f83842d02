package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Findings;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchRunnerTest {
    @TempDir
    private Path directory;

    /** Runs a command line on two PEs and returns all that they print. */
    private static String run(boolean terminal, String... args) throws IOException {
        StringWriter text = new StringWriter();
        List<BenchRunner> sessions = Stream.generate(() -> new BenchRunner(
                        new BenchRequest(BenchmarkCatalog.categories(), args), new PrintWriter(text, true), terminal))
                .limit(2)
                .toList();
        Shmem.runThreads(
                2, Findings.SMALL_HEAP, shmem -> sessions.get(shmem.myPe()).measure(shmem));
        for (BenchRunner session : sessions) {
            session.report();
        }
        return text.toString();
    }

    @Test
    void aRunPrintsOneAlignedTableAndWritesTheSameRowsToEveryFile() throws IOException {
        String text = run(
                false,
                "--bench",
                "get:latency",
                "--min",
                "8",
                "--max",
                "1k",
                "--quick",
                "--ntimes",
                "7",
                "--json",
                directory + "/r.json",
                "--csv",
                directory + "/r.csv",
                "--hlog",
                directory + "/r.hlog",
                "--html",
                directory + "/r.html");

        assertThat(text)
                .containsOnlyOnce("2 PEs, transport shm")
                .contains("through shared memory", "oversubscribed", "batch means", "== remote")
                .doesNotContain("\r");
        List<String> table = text.lines()
                .filter(line -> line.matches("(routine|shmem_get) .*"))
                .toList();
        assertThat(text.lines().filter(line -> !line.contains(directory.toString())))
                .allMatch(line -> line.length() <= TextTable.WIDTH);
        assertThat(table.getFirst()).matches("routine +type +method +size +mean +p50 +bandwidth");
        int end = table.getFirst().indexOf("size") + "size".length();
        assertThat(table).map(line -> line.substring(end - 5, end)).containsExactly(" size", "  8 B", "1 KiB");
        Results results = ResultJson.read(directory.resolve("r.json"));
        assertThat(results.rows()).map(ResultRow::bytes).containsExactly(8L, 1024L);
        assertThat(results.rows()).map(ResultRow::samples).containsOnly(7L);
        assertThat(Files.readAllLines(directory.resolve("r.csv")))
                .filteredOn(line -> line.contains("shmem_get"))
                .hasSize(2);
        assertThat(directory.resolve("r.html")).content().contains("shmem_get");
        try (HistogramLogReader log =
                new HistogramLogReader(directory.resolve("r.hlog").toFile())) {
            Histogram first = (Histogram) log.nextIntervalHistogram();
            assertThat(first.getTag()).isEqualTo("shmem_get/long/latency/8");
            assertThat(first.getTotalCount()).isEqualTo(7);
            assertThat(first.getValueAtPercentile(50) / 1000.0)
                    .isEqualTo(results.rows().getFirst().spread().p50Ns());
        }
    }

    @Test
    void repeatedPassesGiveOneRowWithAnIntervalAndTooFewSamplesGiveNoTail() throws IOException {
        String text = run(
                false,
                "--bench",
                "barrier_all:latency,g:latency",
                "--quick",
                "--ntimes",
                "20",
                "--repeat",
                "3",
                "--wide",
                "--json",
                directory + "/r.json");

        List<ResultRow> rows = ResultJson.read(directory.resolve("r.json")).rows();
        assertThat(rows).hasSize(2).allSatisfy(row -> {
            assertThat(row.meanNs())
                    .isBetween(row.spread().lowNs(), row.spread().highNs());
            assertThat(row.spread().p99Ns()).isNull();
            assertThat(row.spread().percentiles())
                    .map(Percentile::percent)
                    .containsExactly(0.0, 25.0, 50.0, 75.0, 90.0, 95.0, 100.0);
        });
        assertThat(rows.getLast().figures().get("pe_mean_ns"))
                .isBetween(
                        rows.getLast().figures().get("pe_min_ns"),
                        rows.getLast().figures().get("pe_max_ns"));
        assertThat(text)
                .containsOnlyOnce("== remote")
                .containsPattern("mean +low +high +p50 +max +PE min +PE mean +PE max");
        assertThat(text.substring(text.indexOf("== Summary: ")))
                .hasLineCount(3)
                .containsPattern("get +\\S+ .s +shmem_g +latency +8 B")
                .containsPattern("barrier +\\S+ .s +shmem_barrier_all +latency");
    }

    @Test
    void theNativeBaselineTakesTurnsWithOurPasses() throws IOException {
        Path compiler = Files.writeString(directory.resolve("cc"), "#!/bin/sh\ntouch \"$3\"\n");
        Path launcher = Files.writeString(directory.resolve("run"), """
                #!/bin/sh
                [ "$1" = --version ] && exit
                printf '{"format": 1, "results": [{"routine": "shmem_g", "method": "latency", "bytes": 8, "mean_ns": %s}\\n]}\\n' \\
                  "$(echo >> "$0.calls"; wc -l < "$0.calls")" > "$4"
                """);
        assertThat(compiler.toFile().setExecutable(true) && launcher.toFile().setExecutable(true))
                .isTrue();

        String text = run(
                true,
                ("--bench g:latency --quick --ntimes 5 --repeat 2 --oshcc " + compiler + " --oshrun " + launcher
                                + " --native-json " + directory + "/n.json")
                        .split(" "));

        assertThat(text)
                .containsSubsequence(
                        "0/2", "pass 1 of 2", "1/2", "pass 2 of 2", "== remote", "jshmem against native: ");
        assertThat(ResultJson.read(directory.resolve("n.json")).rows())
                .map(row -> row.lowNs() + " to " + row.highNs())
                .containsExactly("1.0 to 2.0");
    }

    @Test
    void aMissedLimitFailsTheRunAfterItsFilesAreWritten() throws IOException {
        Path limits = Files.writeString(directory.resolve("limits"), "g:latency <= 1 s\ng:latency >= 900 GB/s\n");

        assertThatThrownBy(() -> run(
                        false,
                        "--bench",
                        "g:latency",
                        "--quick",
                        "--limits",
                        limits.toString(),
                        "--json",
                        directory + "/r.json"))
                .hasMessageMatching(".*limits:2: shmem_g latency 8 B has \\S+ GB/s, but must have at least 900");
        assertThat(directory.resolve("r.json")).exists();
    }

    @Test
    void onOneHostTheLinksSayWhyTheyAreSkipped() throws IOException {
        assertThat(run(false, "--test_links", "--quick")).contains("skipped link every_pair: all PEs are on one host");
    }

    @Test
    void aTerminalGetsABarThatIsGoneBeforeTheTable() throws IOException {
        String text = run(true, "--bench", "my_pe,n_pes", "--quick");

        assertThat(text).containsPattern("50% \\[=+>? +] 1/2 .*shmem_n_pes latency *\r +\r\\R== setup");
    }
}
