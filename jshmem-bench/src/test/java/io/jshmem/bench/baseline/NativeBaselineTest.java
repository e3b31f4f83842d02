package io.jshmem.bench.baseline;

import static io.jshmem.bench.result.MethodNames.LATENCY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.bench.harness.Findings;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.result.PassMatcher;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Drives the baseline with scripts in place of the native compiler and launcher. */
class NativeBaselineTest {
    private static final String COMPILER = "echo \"$@\" > \"$0.arguments\"; touch \"$3\"";
    private static final Results OURS = new Results(
            "jshmem",
            2,
            "shm",
            Map.of(),
            List.of(
                    row("shmem_put", 8),
                    row("shmem_get", 8),
                    row("shmem_get", 16),
                    row("shmem_g", 8),
                    row("shmem_ptr", 0)),
            List.of(),
            null);

    private final StringWriter out = new StringWriter();

    @TempDir
    private Path directory;

    private static ResultRow row(String routine, long bytes) {
        return ResultRow.of("remote", routine, "long", LATENCY, bytes, 1).withSamples(64, 5);
    }

    private Results run(String compiler, String launcher) throws IOException {
        return run(OURS, compiler, launcher);
    }

    private Results run(Results ours, String compiler, String launcher) throws IOException {
        BaselineOptions options = CommandLine.populateCommand(
                new BaselineOptions(),
                "--oshcc",
                script("cc", compiler),
                "--oshrun",
                script("run", "[ \"$1\" = --version ] && exit\n" + launcher),
                "--oshcc-flags=-O3  -g");
        return onePass(options, ours, new PrintWriter(out, true));
    }

    static Results onePass(BaselineOptions options, Results ours, PrintWriter out) throws IOException {
        List<String> hosts = List.of("here", "here");
        try (NativePasses passes = new NativePasses(
                new NativeBaseline(options, Findings.COLD, 1, HostLayout.of(hosts), Pairing.of("", hosts), out))) {
            passes.run(ours);
            return passes.results(ours.rows(), new PassMatcher(ours.rows(), passes.rows()))
                    .getFirst()
                    .results();
        }
    }

    private String script(String name, String body) throws IOException {
        Path file = Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file.toString();
    }

    @Test
    void aLibraryThatCrashesInOneRoutineAndInFinalizeStillGivesTheOthers() throws IOException {
        Results theirs = run(COMPILER, """
                printf '{"format": 1, "implementation": "x", "pes": 2, "results": [' > "$4"
                row='{"routine": "%s", "method": "latency", "bytes": 8, "mean_ns": 40}'
                case $5 in
                0) printf "$row" shmem_put >> "$4"; printf 1 > "$4.row"; echo smashed ;;
                3) printf "$row\\n]}\\n" shmem_g >> "$4" ;;
                esac
                exit 139""");

        assertThat(theirs.rows()).map(ResultRow::routine).containsExactly("shmem_put", "shmem_g");
        assertThat(theirs.skipped())
                .map(one -> one.routine() + ": " + one.reason())
                .containsExactly(
                        "shmem_get: the native job ended with status 139 at 8 bytes: smashed",
                        "shmem_ptr: not in the native baseline for this library");
        assertThat(theirs.transport())
                .as("the transport of an unknown launcher")
                .isEmpty();
        assertThat(out.toString()).contains("Leaving out shmem_get", "--oshrun-flags");
        List<String> arguments = List.of(
                Files.readString(directory.resolve("cc.arguments")).strip().split(" "));
        assertThat(arguments).endsWith("-O3", "-g");
        assertThat(Path.of(arguments.get(2)).getParent())
                .as("the build directory")
                .doesNotExist();
    }

    @Test
    void routinesThatFailInEveryTypeLeaveTheRowsAfterThem() throws IOException {
        List<ResultRow> rows = Stream.of("shmem_put", "shmem_get", "shmem_g")
                .flatMap(routine -> Stream.of("int", "uint", "long", "ulong", "float", "double")
                        .map(type -> ResultRow.of("remote", routine, type, LATENCY, 8, 1)
                                .withSamples(64, 5)))
                .toList();

        Results theirs = run(new Results("jshmem", 2, "shm", Map.of(), rows, List.of(), null), COMPILER, """
                printf '{"format": 1, "implementation": "x", "pes": 2, "results": [' > "$4"
                [ $5 -lt 12 ] && printf $5 > "$4.row" && exit 139
                printf '{"routine": "shmem_g", "method": "latency", "bytes": 8, "mean_ns": 40}\\n]}\\n' >> "$4"
                """);

        assertThat(theirs.rows()).map(ResultRow::routine).containsExactly("shmem_g");
    }

    @Test
    void aFailedBuildShowsWhatTheCompilerSaid() {
        assertThatThrownBy(() -> run("echo 'shmem.h: no such file' >&2; exit 1", "exit 0"))
                .hasMessageContainingAll("could not build", "--oshcc-flags", "shmem.h: no such file");
    }

    @Test
    void aFailedLaunchShowsWhatTheLauncherSaid() {
        assertThatThrownBy(() -> run(COMPILER, "echo 'not enough slots'; exit 3"))
                .hasMessageContainingAll("status 3 before its first row", "not enough slots");
    }

    @Test
    void aProgramThatMakesNoProgressIsEndedWithItsChildren() throws IOException {
        Path pid = directory.resolve("pid");
        String hang = script("hang", "sleep 600 & echo $! > \"$1\"; wait");

        OptionalInt status = new CommandRunner(directory.resolve("log"))
                .run(List.of(hang, pid.toString()), Map.of(), pid, Duration.ofSeconds(1));

        assertThat(status).isEmpty();
        ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                .ifPresent(child -> child.onExit().join());
    }

    @Test
    void eachRowComesFromTheFastestLaunchAndSaysWhich() {
        FastestVariants column = new FastestVariants("shm", "");
        for (String variant : List.of("as shipped", "tuned")) {
            double ns = variant.equals("tuned") ? 5 : 9;
            List<ResultRow> rows = List.of(
                    ResultRow.of("", "shmem_put", "", LATENCY, 8, ns),
                    ResultRow.of("", "shmem_get", "", LATENCY, 8, 10 - ns));
            column.add(variant, "oshrun", new Results("x", 2, "", Map.of(), rows, List.of(), null));
        }
        assertThat(column.results(OURS.rows(), passes -> passes).rows())
                .map(row -> row.meanNs() + " " + row.note())
                .containsExactly("5.0 tuned", "1.0 as shipped");
    }

    @Test
    void theBaselineIsGivenOurBatchesAndOurPairsInItsOwnNumbers() {
        List<String> hosts = List.of("a", "b", "a", "b");
        assertThat(new PlanHeader(OURS.rows()).header(Findings.COLD, Pairing.of("1,2", hosts), List.of(0, 2, 1, 3)))
                .contains("#define LEAD 2", "partners[] = {-1, 2, 1, -1};")
                .contains("{\"remote\", \"shmem_get\", \"long\", \"latency\", AS_LONG, 0, 8, 16, 0, 64},");
    }
}
