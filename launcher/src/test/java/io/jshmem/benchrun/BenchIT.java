package io.jshmem.benchrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code ./jshmemrun bench} as users do. */
class BenchIT {
    @TempDir
    private Path directory;

    private Process process;

    @AfterEach
    void endTheJob() {
        process.destroyForcibly();
    }

    private String run(int status, String line) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("project.root") + "/jshmemrun"));
        command.addAll(List.of(line.split(" ")));
        Path log = directory.resolve("log");
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        process.getOutputStream().close();
        int actual = process.waitFor();
        assertThat(actual).as(Files.readString(log)).isEqualTo(status);
        return Files.readString(log);
    }

    private static List<String> names(Results results) {
        return results.rows().stream()
                .map(row -> row.routine() + ":" + row.method())
                .toList();
    }

    @Test
    @Tag("system")
    void programsRunAsFreshJobsAndGiveTwoRowsEach() throws Exception {
        String text = run(
                0, "-np 2 bench --programs pipeline,index_gather --quick --json out.json --native-json theirs.json");

        assertThat(text)
                .containsPattern("pipeline +jshmem +[0-9.]+ M cells/s")
                .contains("fresh_kernel: geometric mean", "whole_command: geometric mean");
        assertThat(names(ResultJson.read(directory.resolve("out.json"))))
                .isEqualTo(names(ResultJson.read(directory.resolve("theirs.json"))))
                .containsExactly(
                        "pipeline:fresh_kernel_quick",
                        "pipeline:whole_command_quick",
                        "index_gather:fresh_kernel_quick",
                        "index_gather:whole_command_quick");
    }

    @Test
    void aJobMeasuresAndWritesItsFileInTheWorkingDirectory() throws Exception {
        String text = run(0, "-np 2 bench --bench p:latency --quick --json out.json");

        assertThat(text).contains("2 PEs, transport shm").containsPattern("shmem_p +long +latency +8 ");
        assertThat(names(ResultJson.read(directory.resolve("out.json")))).containsExactly("shmem_p:latency");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp | TCP for everything
            net | UDP for small operations, TCP for bulk data
            """)
    @Tag("system")
    void theHeaderAndTheFileSayWhatCarriedTheTraffic(String transport, String carriers) throws Exception {
        String text = run(
                0,
                "-np 2 -J-XX:TieredStopAtLevel=1 --transport " + transport
                        + " bench --bench my_pe --quick --json out.json");

        assertThat(text).contains("2 PEs, transport " + transport).containsPattern("network +" + carriers);
        assertThat(ResultJson.read(directory.resolve("out.json")).transport()).isEqualTo(transport);
        assertThat(ResultJson.read(directory.resolve("out.json")).environment()).containsEntry("network", carriers);
    }

    @Test
    void aWrongCommandLineIsRefusedOnceAndStartsNoPe() throws Exception {
        assertThat(run(2, "-np 4 bench --all --json no/directory/out.json")).containsOnlyOnce("cannot write --json");
    }

    /** No time is judged, and without C2 no row waits for the compiler. */
    @Tag("system")
    @Timeout(400)
    @ParameterizedTest
    @CsvSource({"shm, shm, shm, --all", "net, net, tcp, --headline"})
    void theQuickSuiteRunsBesideOpenMpi(String setting, String transport, String nativeTransport, String rows)
            throws Exception {
        String text = run(
                0,
                "-np 2 -J-XX:TieredStopAtLevel=1 --transport " + setting + " bench " + rows
                        + " --quick --native --html report.html --json ours.json --native-json theirs.json");

        Results ours = ResultJson.read(directory.resolve("ours.json"));
        Results theirs = ResultJson.read(directory.resolve("theirs.json"));
        assertThat(ours.transport()).isEqualTo(transport);
        assertThat(ours.skipped()).allMatch(skipped -> skipped.category().equals("links"));
        assertThat(theirs.transport()).isEqualTo(nativeTransport);
        assertThat(theirs.implementation()).startsWith("Open MPI");
        assertThat(names(theirs))
                .isSubsetOf(names(ours))
                .contains(
                        "shmem_put:latency",
                        "shmem_get:latency",
                        "shmem_p:rate",
                        "shmem_iput:latency",
                        "shmem_atomic_fetch_add:latency",
                        "shmem_atomic_add:rate",
                        "shmem_wait_until:pingpong",
                        "shmem_barrier_all:latency",
                        "shmem_sum_reduce:latency",
                        "shmem_broadcast:latency",
                        "shmem_alltoall:latency",
                        "shmem_set_lock:contended");
        assertThat(text).contains("jshmem against native").doesNotContain("made no progress");
        assertThat(directory.resolve("report.html")).content().contains(theirs.implementation());
    }

    @Tag("system")
    @Test
    void aNewFileIsNotMigratedAsIfAnOldReleaseHadWrittenIt() throws Exception {
        run(0, "-np 2 bench --bench exchange:next8 --min 256 --max 256 --quick --json out.json");
        assertThat(ResultJson.read(directory.resolve("out.json")).rows())
                .map(row -> row.method() + " " + row.bytes())
                .containsExactly("next8 256");
    }
}
