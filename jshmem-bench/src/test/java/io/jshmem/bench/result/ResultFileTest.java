package io.jshmem.bench.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultFileTest {
    private static final Results STORED = new Results(
            "jshmem 0.1.0",
            2,
            "shm",
            Map.of("cores", "2"),
            List.of(
                    ResultRow.of("remote", "shmem_put", "long", MethodNames.LATENCY, 8, 9.1)
                            .withSamples(1000, 500)
                            .withSpread(8.7, 14.2, 310, List.of()),
                    ResultRow.of("remote", "shmem_iput", "long", MethodNames.LATENCY, 8192, 250)
                            .withStride(2)
                            .withSamples(1, 50)
                            .withSpread(240.0, 300.0, 400, List.of(new Percentile(50, 240), new Percentile(99, 300)))
                            .withFigure("elements", 1024)
                            .withNote("warm")),
            List.of(new Skipped("locking", "shmem_set_lock", MethodNames.CONTENDED, "needs 2 PEs")),
            null);

    @TempDir
    Path directory;

    private static String storedText() throws IOException {
        try (InputStream in = ResultFileTest.class.getResourceAsStream("format-1.json")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void aStoredFileOfFormatOneStillReads() throws IOException {
        assertThat(ResultJson.parse("stored", storedText())).isEqualTo(STORED);
    }

    @Test
    void namesMayHaveCapitalsAndStraySpaces() throws IOException {
        assertThat(ResultJson.parse("edited", storedText().replace("latency", " Latency ")))
                .isEqualTo(STORED);
    }

    @Test
    void whatIsWrittenReadsBackEqual() throws IOException {
        Path file = directory.resolve("run.json");
        ResultJson.write(STORED, file);
        assertThat(ResultJson.read(file)).isEqualTo(STORED);
    }

    @Test
    void intervalsMissingPercentilesAndTheMapOfLinksReadBackEqual() throws IOException {
        Results results = new Results(
                "jshmem",
                2,
                "udp",
                Map.of(),
                List.of(ResultRow.of("remote", "shmem_put", "long", MethodNames.LATENCY, 8, 9)
                        .withInterval(8, 11)
                        .withSpread(9.0, null, 20, List.of())),
                List.of(),
                new LinkMap(
                        List.of("a", "b"),
                        List.of(List.of(0.0, 20e3), List.of(21e3, 0.0)),
                        List.of(List.of(0.0, 1100.0), List.of(1000.5, 0.0))));
        Path file = directory.resolve("run.json");
        ResultJson.write(results, file);
        assertThat(file).content().contains("\"low_ns\"", "\"high_ns\"").doesNotContain("p99_ns");
        assertThat(ResultJson.read(file)).isEqualTo(results);
    }

    @ParameterizedTest
    @CsvSource({
        "shmem_malloc, 0",
        "shmem_realloc, 0",
        "shmem_free, 0",
        "shmem_fence, 0",
        "shmem_pe_quiet, 0",
        "shmem_p, 2000"
    })
    void onlyCallsThatMoveDataHaveABandwidth(String routine, double megabytes) {
        assertThat(ResultRow.of("", routine, "", MethodNames.LATENCY, 8, 4).megabytesPerSecond())
                .isEqualTo(megabytes);
    }

    @Test
    void passesGiveTheirMedianAndAreNoisyIfTheyDisagree() {
        List<ResultRow> rows = PassMerger.merge(Stream.of(10, 100, 11, 150, 12, 90)
                .map(ns -> ResultRow.of("", ns < 50 ? "steady" : "noisy", "", MethodNames.LATENCY, 8, ns))
                .toList());
        assertThat(rows)
                .map(row -> List.<Object>of(row.lowNs(), row.meanNs(), row.highNs(), row.isNoisy()))
                .containsExactly(List.of(10.0, 11.0, 12.0, false), List.of(90.0, 100.0, 150.0, true));
    }

    @Test
    void figuresGetThreeDigitsAndTheUnitThatSuits() {
        assertThat(List.of(
                        Units.time(9.996),
                        Units.time(999.7),
                        Units.time(1.05e9),
                        Units.bandwidth(0.042),
                        Units.size(1536),
                        Units.size(3 << 20)))
                .containsExactly("10.0 ns", "1.00 us", "1.05 s", "0.042 MB/s", "1536 B", "3 MiB");
    }

    @Test
    void aFileCutAnywhereIsRefusedAsCutShort() throws IOException {
        String text = storedText().strip();
        for (int length = 1; length < text.length(); length++) {
            String cut = text.substring(0, length);
            assertThatThrownBy(() -> ResultJson.parse("run.json", cut))
                    .hasMessageMatching("run.json:\\d+: the JSON is cut short");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "format": 1    | "format": 2      | f:1: this is format 2
            "format": 1    | "format": "1"    | f:1: "format" must be a number
            "format": 1,   | ''               | f:1: not a result file
            "mean_ns": 250 | "mean_ns": "250" | f:5: "mean_ns" must be a number
            "mean_ns": 250 | "mean_ns": -1    | f:5: mean_ns must be a finite time
            "mean_ns": 9.1 | "mean": 9.1      | f:2: this row has no "mean_ns"
            "bytes": 8,    | "bytes": 8.5,    | f:2: "bytes" must be a whole number
            "p50_ns": 240  | "p50_ns": []     | f:5: "p50_ns" must be a number, not []
            "note": "warm" | "note": {}       | f:5: "note" must be text, not {}
            1024}          | null}            | f:5: "elements" must be a number, not null
            [50, 240]      | [50]             | f:5: a percentile must be [percent, nanoseconds]
            [50, 240]      | [101, 240]       | f:5: a percentile must be between 0 and 100
            "pes": 2       | "links": {}      | f:1: "links" must have two hosts or more
            "batch": 1000  | "bytes": 16      | f:3: not valid JSON: a field is given twice: 'bytes'
            1024}          | 1024,}           | f:7: not valid JSON: a comma stands before this }
            [99, 300]      | [99, 300,]       | f:7: not valid JSON: a comma stands before this ]
            "pes": 2,      | "pes": 2         | f:1: not valid JSON: a comma is missing before this "
            "pes": 2       | pes: 2           | f:1: not valid JSON: a field's name must be in double quotes
            "pes": 2       | "pes": 'two'     | f:1: not valid JSON: names and text must be in straight double quotes
            "pes": 2       | "pes": two       | f:1: not valid JSON: two is not a number
            "pes": 2       | "pes": NaN       | f:1: not valid JSON: NaN is not a number in JSON
            "pes": 2       | "pes": 2,5       | f:1: not valid JSON: a number has a comma
            "pes": 2       | "pes": 2 // few  | f:1: not valid JSON: JSON has no comments
            "format": 1    | "comparison_format": 1 | f:1: this is a comparison
            """)
    void aFaultIsReportedWithItsLine(String good, String bad, String message) throws IOException {
        String text = storedText().replace(good, bad);
        assertThatThrownBy(() -> ResultJson.parse("f", text)).hasMessageStartingWith(message);
    }

    @Test
    void aCommaBeforeTheLastBraceIsNotTakenForAFileCutShort() throws IOException {
        String text = storedText().strip().replaceFirst("}$", ",}");
        assertThatThrownBy(() -> ResultJson.parse("f", text))
                .hasMessageEndingWith("a comma stands before this }; remove it");
    }

    @Test
    void aLongLineIsBrokenAtSpacesAndLosesNothing() {
        String line = "  " + "word ".repeat(60) + "x".repeat(130) + " end";
        List<String> lines = TextTable.wrap(line);
        assertThat(lines).map(String::length).containsExactly(116, 118, 73, 134, 7);
        assertThat(String.join("", lines).replace("    ", " ")).isEqualTo(line);
    }

    @Test
    void csvKeepsFormulasAsText() throws IOException {
        Path file = directory.resolve("run.csv");
        ResultRow row =
                ResultRow.of("remote", "shmem_put", "long", "latency", 8, 4).withNote("@a,b");
        ResultCsv.write(new Results("=1+1", 2, "shm", Map.of(), List.of(row), List.of(), null), file);
        assertThat(Files.readAllLines(file).get(1))
                .isEqualTo("remote,shmem_put,long,latency,8,0,0,4.0,,,,250000000,2000.0,,'=1+1,2,shm,,\"'@a,b\",,");
    }

    @Test
    void aWholeNumberMayHaveADecimalPoint() throws IOException {
        assertThat(ResultJson.parse("edited", storedText().replace("1000", "1e3")))
                .isEqualTo(STORED);
    }

    /** The files were written by two builds of 0.1.0. The older one has a size of 256, and does not name its network. */
    @ParameterizedTest
    @CsvSource({"tcp, tcp", "udp, udp", "net, net", "total-size, udp"})
    void aFileOfAnEarlierReleaseGetsTheCurrentTransportMethodsAndSizes(String name, String transport)
            throws IOException {
        try (InputStream in = ResultFileTest.class.getResourceAsStream("0.1.0-" + name + ".json")) {
            Results results = ResultJson.parse(name, new String(in.readAllBytes(), UTF_8));

            assertThat(results.transport()).isEqualTo(transport);
            assertThat(results.rows())
                    .map(row -> row.method() + " " + row.bytes())
                    .contains("next8 32", name.equals("total-size") ? "ring 256" : "ring 32");
        }
    }
}
