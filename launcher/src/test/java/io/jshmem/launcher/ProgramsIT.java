package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs that go well, on one host. */
class ProgramsIT extends Workbench {
    @Test
    void runsASourceProgramAndItsNeighboursThroughASymlink() throws Exception {
        Path sources = Files.createDirectories(folder.resolve("my src/demo"));
        Files.writeString(
                sources.resolve("Words.java"),
                "package demo; class Words { static String hello() { return \"hello \"; } }");
        Files.writeString(sources.resolve("other-name.java"), """
                \uFEFFpackage demo;
                record Unused() {}
                public class Hello {
                    void main(String[] args) { io.jshmem.Shmem.run(shmem -> IO.println(Words.hello() + args[0] + shmem.myPe())); }
                }
                """);
        Path link = Files.createSymbolicLink(folder.resolve("run"), Path.of(SCRIPT));

        LauncherRun run = start(link.toString(), "-np", "2", "--tag-output", "my src/demo/other-name.java", "PE ")
                .exits(0);

        assertThat(run.lines()).containsExactlyInAnyOrder("[PE 0] hello PE 0", "[PE 1] hello PE 1");
        assertThat(run.err()).isEmpty();
        assertThat(shm).isEmptyDirectory();
    }

    @Test
    void aCompileErrorIsShownOnce() throws Exception {
        Files.writeString(folder.resolve("Bad.java"), "void main() {\n  int x = \"text\";\n}");

        assertThat(jshmemrun("-np", "4", "Bad.java").exits(2).err())
                .containsOnlyOnce("Bad.java:2: error: incompatible types");
    }

    @Test
    void runsAJarWithArgumentsVariablesAndOptionsAsTyped() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", Scenarios.class.getName());
        manifest.getMainAttributes()
                .putValue("Class-Path", Path.of(TEST_CLASSES).toUri().toString());
        new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), manifest).close();

        LauncherRun run = jshmemrun(
                        "-np",
                        "1",
                        "-x",
                        "A=b c",
                        "-J-Dd=e f",
                        "-J-XX:+UseG1GC",
                        "--wdir",
                        shm.toString(),
                        "--bind-to",
                        "core",
                        "-jar",
                        "app.jar",
                        "echo",
                        "--help",
                        "",
                        "'$x';\"",
                        "env:A",
                        "property:d",
                        "property:user.dir",
                        "status:Cpus_allowed_list")
                .exits(0);

        assertThat(run.lines()).startsWith("--help", "", "'$x';\"", "b c", "e f", shm.toString());
        assertThat(run.lines().getLast()).matches("\\[Cpus_allowed_list:\\s\\d+([,-]\\d+)?]");
    }

    @Test
    void twoJobsAtOnceEachInitTwiceWithoutCollision() throws Exception {
        for (LauncherRun run : List.of(scenario("-np 2", "twice"), scenario("-np 2", "twice"))) {
            assertThat(run.exits(0).lines())
                    .hasSize(4)
                    .allMatch(line -> line.matches("PE (0 .* got 1|1 .* got 0), shares with 2"));
        }
        assertThat(shm).isEmptyDirectory();
    }

    @Test
    void outputArrivesCompleteInOrderAndInWholeLines() throws Exception {
        List<String> lines = scenario("-np 3", "chatter").exits(0).lines();

        int[] seen = new int[3];
        for (String line : lines) {
            int pe = line.charAt(0) - '0';
            assertThat(line).isEqualTo(String.valueOf(pe).repeat(10_000) + " " + seen[pe]++);
        }
        assertThat(seen).containsOnly(200);
    }

    @Test
    void aMistypedVariableIsWarnedOfOnceAndACollectorMayComeFromTheEnvironment() throws Exception {
        environment.putAll(Map.of("JSHMEM_HAEP_SIZE", "1m", "JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"));

        assertThat(scenario("-np 2", "ring").exits(0).err()).containsOnlyOnce("did you mean JSHMEM_HEAP_SIZE?");
    }

    @Test
    void standardInputGoesToPe0() throws Exception {
        LauncherRun run = scenario("-np 2", "checksum");
        try (OutputStream input = run.process().getOutputStream()) {
            input.write("123456789".getBytes(UTF_8));
        }

        assertThat(run.exits(0).lines()).containsExactlyInAnyOrder("PE 0 read 9 3421780262", "PE 1 read 0 0");
    }

    @Test
    void aDryRunPrintsThePlacementAndContactsNothing() throws Exception {
        Files.writeString(folder.resolve("hosts"), "me@a.invalid slots=2\r\nb.invalid");
        Path agent = script("agent", "touch contacted");

        LauncherRun run = jshmemrun(
                        "-hostfile", "hosts", "--launch-agent", agent.toString(), "--dry-run", "Missing.java")
                .exits(0);

        assertThat(run.lines()).containsExactly("PE 0 a.invalid", "PE 1 a.invalid", "PE 2 b.invalid");
        assertThat(folder.resolve("contacted")).doesNotExist();
    }

    @Test
    void tellsAboutItself() throws Exception {
        environment.putAll(Map.of("SHMEM_SYMMETRIC_SIZE", "900t", "JSHMEM_SECRET", "not-to-be-shown-to-anybody"));

        assertThat(jshmemrun("--version").exits(0).out())
                .matches("jshmem \\d+\\.\\d+\\.\\d+\\S* \\(build \\p{XDigit}+\\)\n");
        assertThat(jshmemrun("--help").exits(0).out()).contains("Examples:", "--hostfile");
        assertThat(jshmemrun("info").exits(0).out())
                .containsPattern("heap.size +900t +SHMEM_SYMMETRIC_SIZE")
                .contains("Warning: " + shm)
                .doesNotContain("not-to-be-shown");
    }

    @Test
    void benchAndCompareRefuseAWrongCommandLineOnce() throws Exception {
        assertThat(jshmemrun("-np", "4", "bench", "--no-such-flag").exits(2).err())
                .containsOnlyOnce("--no-such-flag");
        assertThat(jshmemrun("compare", "missing.json").exits(2).err()).contains("missing.json");
    }

    @Test
    @Tag("system")
    void thirtyTwoPesStartExchangeAndFinish() throws Exception {
        assertThat(scenario("-np 32 --heap 4m", "ring").exits(0).lines())
                .hasSize(32)
                .anyMatch(line -> line.matches("PE 0 on .* got 31, shares with 32"));
    }
}
