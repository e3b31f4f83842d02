package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path directory;

    private OptionalInt precheck(String... args) {
        return BenchMain.precheck(args, List.of("a", "a"), new PrintWriter(out, true), new PrintWriter(err, true));
    }

    private static List<String> chosen(String line) {
        return new BenchRequest(BenchmarkCatalog.categories(), line.split(" "))
                .chosen.values().stream()
                        .flatMap(List::stream)
                        .map(benchmark -> benchmark.routine() + ":" + benchmark.method())
                        .toList();
    }

    @Test
    void helpAndListNeedNoJob() {
        assertThat(precheck("--help")).hasValue(0);
        assertThat(precheck("--list")).hasValue(0);

        assertThat(out.toString())
                .contains("--test_pt2pt_synch", "--oshrun-flags")
                .containsPattern("shmem_get +latency, bw, bibw");
    }

    @Test
    void choicesAddUpInTheCatalogsOrderAndMethodsNarrowThem() {
        assertThat(chosen("--test_locking --bench PUT,shmem_get --bench barrier_all --benchtype contended,bw"))
                .containsExactly(
                        "shmem_put:bw", "shmem_get:bw", "shmem_set_lock:contended", "shmem_test_lock:contended");
        assertThat(chosen("--bench p:rate,g:latency")).containsExactly("shmem_p:rate", "shmem_g:latency");
        assertThat(chosen("--bench exchange:next8")).containsExactly("exchange:next8");
        assertThat(chosen("--headline"))
                .contains("shmem_iput:latency", "shmem_atomic_add:rate", "shmem_wait_until:pingpong", "shmem_init:idle")
                .doesNotContain("shmem_put:bw");
    }

    @ParameterizedTest
    @CsvSource({"512, 512", "64k, 65536", "1M, 1048576", "1.5KiB, 1536", "2gb, 2147483648", "8B, 8"})
    void sizesTakeSuffixes(String text, long bytes) {
        assertThat(new BenchRequest(BenchmarkCatalog.categories(), "--all", "--max", text).rowOptions.max())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --quick                                | choose what to run
            --test_remot                           | Unknown option
            --all extra                            | Unmatched argument
            --all --min 0                          | not a size
            --all --max -1                         | not a size
            --all --max 1,5m                       | not a size
            --all --max 99999999999999999999g      | not a size
            --all --min 2k --max 1k                | --min (2048) is above --max (1024)
            --all --ntimes 0                       | --ntimes is 0
            --all --stride 0                       | --stride is 0
            --all --time -5                        | --time is -5
            --all --repeat 0                       | --repeat is 0
            --all --pair near                      | between, within, or two PEs
            --all --pair between                   | needs PEs on two hosts
            --all --pair 0,2                       | two different PEs from 0 to 1
            --all --threads 0                      | --threads takes numbers from 1
            --all --pe-counts 0                    | --pe-counts takes numbers from 1
            --all --limits no/such/file            | cannot read --limits
            --all --type quad                      | ulonglong
            --bench shmem_putmem                   | did you mean shmem_put
            --bench put:fast                       | its methods are
            --bench barrier_all --benchtype bw     | latency
            --bench xor_reduce --type float        | defined for --type float
            --all --oshcc ./no/such/oshcc          | ./no/such/oshcc, which was not found
            """)
    void aWrongCommandLineIsRefusedWithItsCause(String line, String cause) {
        assertThat(precheck(line.split(" "))).hasValue(2);

        assertThat(err.toString()).contains(cause);
        assertThat(out.toString()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--csv", "--html", "--hlog", "--native-json"})
    void anUnwritableOutputIsRefusedBeforeTheRun(String option) {
        assertThat(precheck("--all", option, directory.resolve("missing/out").toString()))
                .hasValue(2);
        assertThat(precheck("--all", option, directory.toString())).hasValue(2);

        assertThat(err.toString()).contains("cannot write " + option, "there is no directory", "it is a directory");
    }

    @Test
    void twoOutputsCannotShareAFile() {
        assertThat(precheck("--all", "--json", directory + "/out", "--csv", directory + "/./out"))
                .hasValue(2);

        assertThat(err.toString()).contains("--json names the same file");
    }

    @Test
    void checkingOutputsChangesNoFile() throws IOException {
        Path old = Files.writeString(directory.resolve("old.json"), "kept");

        assertThat(precheck("--all", "--json", old.toString(), "--csv", directory + "/new.csv"))
                .isEmpty();

        assertThat(directory.toFile().list()).containsExactly("old.json");
        assertThat(old).hasContent("kept");
    }
}
