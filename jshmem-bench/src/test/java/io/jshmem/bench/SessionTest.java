package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Findings;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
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

class SessionTest {
    @TempDir
    private Path folder;

    /** Runs a command line on two PEs and returns all that they print. */
    private static String run(boolean terminal, String... args) throws IOException {
        StringWriter text = new StringWriter();
        List<Session> sessions = Stream.generate(() ->
                        new Session(new Request(Catalog.categories(), args), new PrintWriter(text, true), terminal))
                .limit(2)
                .toList();
        Shmem.runThreads(
                2, Findings.SMALL_HEAP, shmem -> sessions.get(shmem.myPe()).measure(shmem));
        for (Session session : sessions) {
            session.conclude();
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
                folder + "/r.json",
                "--csv",
                folder + "/r.csv",
                "--hlog",
                folder + "/r.hlog",
                "--html",
                folder + "/r.html");

        assertThat(text)
                .containsOnlyOnce("2 PEs, transport shm")
                .contains("through shared memory", "oversubscribed", "batch means", "== remote")
                .doesNotContain("\r");
        List<String> table = text.lines()
                .filter(line -> line.matches("(routine|shmem_get) .*"))
                .toList();
        int end = table.getFirst().indexOf("bytes") + "bytes".length();
        assertThat(table).map(line -> line.substring(end - 5, end)).containsExactly("bytes", "    8", " 1024");
        Results results = ResultJson.read(folder.resolve("r.json"));
        assertThat(results.rows()).map(ResultRow::bytes).containsExactly(8L, 1024L);
        assertThat(results.rows()).map(ResultRow::samples).containsOnly(7L);
        assertThat(Files.readAllLines(folder.resolve("r.csv")))
                .filteredOn(line -> line.contains("shmem_get"))
                .hasSize(2);
        assertThat(folder.resolve("r.html")).content().contains("shmem_get");
        try (HistogramLogReader log =
                new HistogramLogReader(folder.resolve("r.hlog").toFile())) {
            Histogram first = (Histogram) log.nextIntervalHistogram();
            assertThat(first.getTag()).isEqualTo("shmem_get/long/latency/8");
            assertThat(first.getTotalCount()).isEqualTo(7);
            assertThat(first.getValueAtPercentile(50) / 1000.0)
                    .isEqualTo(results.rows().getFirst().spread().p50Ns());
        }
    }

    @Test
    void aTerminalGetsABarThatIsGoneBeforeTheTable() throws IOException {
        String text = run(true, "--bench", "my_pe,n_pes", "--quick");

        assertThat(text).containsPattern("50% \\[=+>? +] 1/2 .*shmem_n_pes latency *\r +\r\\R== setup");
    }
}
