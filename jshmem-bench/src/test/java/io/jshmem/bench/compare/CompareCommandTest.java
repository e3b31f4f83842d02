package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    @TempDir
    Path directory;

    private String output = "";

    private int compare(String... args) {
        StringWriter text = new StringWriter();
        int status = CompareCommand.run(args, HtmlReport::write, new PrintWriter(text), new PrintWriter(text));
        output = text.toString();
        return status;
    }

    private String path(String name) {
        return directory.resolve(name).toString();
    }

    private String text(String name, String content) throws IOException {
        return Files.writeString(directory.resolve(name), content).toString();
    }

    private String run(String name, int pes, String transport, ResultRow... rows) throws IOException {
        ResultJson.write(
                new Results("jshmem", pes, transport, Map.of(), List.of(rows), List.of(), null),
                directory.resolve(name));
        return path(name);
    }

    private static ResultRow put(String type, String method, long bytes, double ns) {
        return ResultRow.of("remote", "shmem_put", type, method, bytes, ns);
    }

    private JsonNode json(String... files) throws IOException {
        String[] args = Arrays.copyOf(files, files.length + 1);
        args[files.length] = "--json=" + path("out.json");
        assertThat(compare(args)).as(output).isZero();
        return new ObjectMapper().readTree(directory.resolve("out.json").toFile());
    }

    @Test
    void aLinkTestKeepsItsMapBehindAnotherFileOfItsLabel() throws IOException {
        String rows = run("rows.json", 2, "tcp", put("long", "latency", 8, 5));
        List<List<Double>> table = List.of(List.of(0.0, 9.0), List.of(9.0, 0.0));
        LinkMap map = new LinkMap(List.of("a", "b"), table, table);
        String links = path("links.json");
        ResultJson.write(new Results("jshmem", 2, "tcp", Map.of(), List.of(), List.of(), map), Path.of(links));

        assertThat(compare(rows, links, links, "--label=new", "--label=new", "--label=old"))
                .isZero();
        assertThat(output).contains("Links: no link changed");
    }

    @Test
    void aRatioThatOverflowsIsStillWrittenAsCsv() throws IOException {
        String tiny = run("tiny.json", 2, "shm", put("long", "latency", 8, 1e-320));
        String usual = run("usual.json", 2, "shm", put("long", "latency", 8, 5));

        assertThat(compare(tiny, usual, "--csv", path("out.csv"))).as(output).isZero();
        assertThat(directory.resolve("out.csv")).content().contains(",Infinity,");
    }

    @Test
    void onlyEqualRoutineMethodAndSizeArePairedAndTheRestIsListed() throws IOException {
        String ours = run("a.json", 2, "shm", put("long", "latency", 524288, 10250), put("long", "bw", 1048576, 5));
        JsonNode result = json(ours, text("put.txt", Samples.OSU_PUT), "--label", "ours", "--label", "theirs");
        assertThat(result.get("paired")).hasSize(1);
        assertThat(result.at("/paired/0/values/1").toString())
                .isEqualTo("{\"label\":\"theirs\",\"type\":\"\",\"mean_ns\":20500.0,\"ratio\":2.0,"
                        + "\"ratio_low\":2.0,\"ratio_high\":2.0,\"outcome\":\"faster\"}");
        assertThat(result.get("unpaired")).hasSize(3);
        assertThat(output)
                .containsPattern("shmem_put +long +latency +512 KiB +10.3 us +20.5 us +2.00x")
                .startsWith("ours against theirs: 1 faster, 0 tied, 0 slower, 0 within noise; geometric mean 2.00x")
                .contains("Not paired: 1 row only in ours, 2 rows only in theirs. --unpaired lists them.")
                .doesNotContain("1048576");
        compare(ours, path("put.txt"), "--unpaired");
        assertThat(output).contains("shmem_put: bw 1048576", "shmem_put: latency 262144, 1048576");
    }

    @Test
    void theSameTypeIsPreferredAndOtherArithmeticOrStridesAreNotPaired() throws IOException {
        ResultRow strided = ResultRow.of("remote", "shmem_iput", "long", "latency", 8, 1);
        String first = run(
                "a.json",
                2,
                "shm",
                put("double", "latency", 8, 1),
                put("long", "latency", 8, 2),
                strided.withStride(2),
                ResultRow.of("collectives", "shmem_sum_reduce", "double", "latency", 8, 1));
        String second = run(
                "b.json",
                2,
                "shm",
                put("long", "latency", 8, 6),
                strided.withStride(10),
                ResultRow.of("collectives", "shmem_sum_reduce", "float", "latency", 8, 1));
        assertThat(json(first, second).findValuesAsText("ratio")).containsExactly("3.0");
    }

    @Test
    void differentPeCountsAndTransportsAreWarnedOf() throws IOException {
        ResultRow row = put("long", "latency", 8, 1);
        compare(run("a.json", 2, "shm", row), run("b.json", 4, "udp", row));
        assertThat(output).contains("PE counts differ: a.json has 2, b.json has 4", "transports differ");
        for (String network : List.of("udp", "net")) {
            compare(run("a.json", 2, network, row), run("b.json", 2, "tcp", row));
            assertThat(output).doesNotContain("Warning");
        }
    }

    @Test
    void filesOfOneSuiteShareAColumnUntilATestComesAgain() throws IOException {
        JsonNode result = json(
                text("put.txt", Samples.OSU_PUT),
                text("barrier.txt", Samples.OSU_BARRIER),
                text("again.txt", Samples.OSU_PUT));
        assertThat(result.get("sources").findValuesAsText("label")).containsExactly("OSU", "again.txt");
        assertThat(result.get("paired")).hasSize(3);
    }

    @Test
    void repeatedRunsGiveTheirMedianButNeverAcrossPeCounts() throws IOException {
        String runs = Samples.OSU_BARRIER
                + Samples.OSU_BARRIER.replace("0.44", "9.00")
                + Samples.OSU_BARRIER.replace("0.44", "0.50");
        assertThat(json(text("runs.txt", runs)).findValuesAsText("mean_ns")).containsExactly("500.0");
        String counts = Samples.SHMEMBENCH_PUT + Samples.shmembench("shmem_putmem", "bw", 4, Samples.SHMEMBENCH_TABLE);
        assertThat(json(text("counts.txt", counts)).findValuesAsText("pes")).containsExactly("2", "4");
    }

    @Test
    void aTimeBelowTheClockGivesNoRatio() throws IOException {
        JsonNode result =
                json(run("a.json", 2, "shm", put("long", "fenced", 16, 5)), text("b", Samples.SHMEMBENCH_PUT));
        assertThat(result.at("/paired/0/values/1/below_clock").asBoolean()).isTrue();
        assertThat(result.findValues("ratio")).isEmpty();
    }

    @Test
    void theGateFailsOnASlowRowAndOnNothingToJudge() throws IOException {
        String now = run("now.json", 2, "shm", put("long", "latency", 8, 10));
        String before = run("before.json", 2, "shm", put("long", "latency", 8, 8));
        assertThat(compare(now, before, "--fail-below", "0.8")).isZero();
        assertThat(compare(now, before, "--fail-below", "0.9")).isOne();
        assertThat(output).contains("Below 0.9: shmem_put (latency, 8 B) is at 0.80x against before.json");
        assertThat(compare(now, text("b", Samples.OSU_BARRIER), "--fail-below", "0.1"))
                .isOne();
        assertThat(compare(now, before, "--fail-below", "NaN")).isEqualTo(2);
    }

    @Test
    void theGateFailsOnAMissingRowAndOnAnotherPeCountButNotOnAnExtraRow() throws IOException {
        ResultRow small = put("long", "latency", 8, 10);
        String one = run("one.json", 2, "shm", small);
        String two = run("two.json", 2, "shm", small, put("long", "latency", 16, 10));
        assertThat(compare(two, one, "--fail-below", "0.9")).isZero();
        assertThat(compare(one, two, "--fail-below", "0.9")).isOne();
        assertThat(output).contains("Missing: shmem_put (latency, 16 B) is in two.json, but not in one.json");
        assertThat(compare(one, run("four.json", 4, "shm", small), "--fail-below", "0.9"))
                .isOne();
        assertThat(output).contains("one.json has 2 PEs, and four.json has 4");
    }

    @Test
    void theGateAllowsForTheIntervals() throws IOException {
        String before =
                run("before.json", 2, "shm", put("long", "latency", 8, 8).withInterval(7, 8.5));
        ResultRow now = put("long", "latency", 8, 12);
        assertThat(compare(run("a.json", 2, "shm", now.withInterval(9, 13)), before, "--fail-below", "0.9"))
                .isZero();
        assertThat(output).contains("Not judged: 1 ratio below 0.9 but within noise");
        assertThat(compare(run("b.json", 2, "shm", now.withInterval(11, 13)), before, "--fail-below", "0.9"))
                .isOne();
    }

    @Test
    void runsOfOneLabelKeepTheirIntervals() throws IOException {
        JsonNode value = json(
                        run("a.json", 2, "shm", put("long", "latency", 8, 10).withInterval(9, 11)),
                        run("b.json", 2, "shm", put("long", "latency", 8, 12).withInterval(10, 15)),
                        "--label=new",
                        "--label=new")
                .at("/unpaired/0/values/0");
        assertThat(value.toString()).contains("\"mean_ns\":11.0", "\"low_ns\":9.0", "\"high_ns\":15.0");
    }

    @Test
    void linksAreComparedInBandwidthAndAShortDelayIsNoise() throws IOException {
        ResultRow bandwidth = ResultRow.of("links", "link", "", "worst_bw", 1 << 20, 1 << 20);
        ResultRow slower = ResultRow.of("links", "link", "", "worst_bw", 1 << 20, 4 << 20);
        compare(
                run("a.json", 2, "net", bandwidth, ResultRow.of("links", "link", "", "worst_latency", 8, 40e3)),
                run("b.json", 2, "net", slower, ResultRow.of("links", "link", "", "worst_latency", 8, 170e3)));
        assertThat(output)
                .containsPattern("worst_bw +1 MiB +1.00 GB/s +250 MB/s +4.00x\\R")
                .containsPattern("worst_latency +8 B +40.0 us +170 us +4.25x +within noise");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFailedWriteIsAFailingStatus() throws IOException {
        String input = text("b", Samples.OSU_BARRIER);
        for (String option : List.of("--json", "--csv", "--html")) {
            assertThat(compare(input, option, "/dev/full")).isEqualTo(2);
            assertThat(output).contains("/dev/full: cannot be written");
        }
        StringWriter errors = new StringWriter();
        Writer full = new OutputStreamWriter(new FileOutputStream("/dev/full"), StandardCharsets.UTF_8);
        assertThat(CompareCommand.run(new String[] {input}, HtmlReport::write, full, new PrintWriter(errors)))
                .isEqualTo(2);
        assertThat(errors.toString()).contains("the standard output cannot be written");
    }

    @Test
    void aLabelStaysTextInCsv() throws IOException {
        compare(text("b", Samples.OSU_BARRIER), "--label", "=SUM(1,2)", "--csv", path("out.csv"));
        assertThat(Files.readAllLines(directory.resolve("out.csv")).get(1))
                .isEqualTo("collectives,shmem_barrier_all,,latency,0,,\"'=SUM(1,2)\",false,440.0,,,,,,,,,");
    }

    @Test
    void anUnusableFileIsNamedWithTheCause() throws IOException {
        try (RandomAccessFile large = new RandomAccessFile(path("large"), "rw")) {
            large.setLength((64 << 20) + 1);
        }
        Map<String, String> causes = Map.of(
                path("large"), ":1: the file is over the limit of 64 MiB",
                path("missing"), ": cannot be read: no such file",
                text("titled", "Tuesday\n{\"format\": 1, \"implementation\": \"x\"}"), ":1: text stands before the {",
                text("empty", ""), ":1: the file is empty",
                text("notes", "dear diary\n"), ":1: not a jshmem result file");
        causes.forEach((file, cause) -> {
            assertThat(compare(file)).isEqualTo(2);
            assertThat(output).contains(file + cause);
        });
    }

    @Test
    void aWrongCommandLineIsRefusedAndNoInputIsOverwritten() throws IOException {
        String input = text("b", Samples.OSU_BARRIER);
        assertThat(compare()).isEqualTo(2);
        assertThat(compare(input, "--label", "a", "--label", "b")).isEqualTo(2);
        assertThat(compare(input, "--html", path("no/directory.html"))).isEqualTo(2);
        assertThat(compare(input, "--json", input)).isEqualTo(2);
        assertThat(Path.of(input)).hasContent(Samples.OSU_BARRIER);
    }
}
