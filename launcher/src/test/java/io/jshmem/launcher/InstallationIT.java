package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The ways in which jshmem reaches a user: the archive, a clone, and a Maven dependency. */
class InstallationIT extends Workbench {
    private static final String VERSION = System.getProperty("project.version");
    private static final Path REPOSITORY = Path.of(System.getProperty("maven.repository"));

    private Path unpackArchive() throws Exception {
        Path place = Files.createDirectory(folder.resolve("my tools"));
        start(
                        "tar",
                        "-xzf",
                        ROOT.resolve("launcher/target/jshmem-" + VERSION + ".tar.gz")
                                .toString(),
                        "-C",
                        place.toString())
                .exits(0);
        return place.resolve("jshmem-" + VERSION);
    }

    private void assertRunsTheBenchmarks(Path script) throws Exception {
        assertThat(start(
                                script.toString(),
                                "-np",
                                "2",
                                "-J" + NO_C2,
                                "bench",
                                "--bench",
                                "put,barrier_all,init",
                                "--quick")
                        .exits(0)
                        .out())
                .contains("shmem_put", "shmem_barrier_all")
                .doesNotContain("jshmemrun:", "[INFO]");
    }

    @Test
    void theArchiveReadsItsOwnSettingsAndCompletesOptions() throws Exception {
        environment.put("JSHMEMRUN_CACHE", "off");
        Path home = unpackArchive();
        Path settings = Files.writeString(home.resolve("conf/jshmem.properties"), "heap.size=3m");
        String complete =
                "source \"$1/conf/completion.bash\"; COMP_WORDS=(\"$1/bin/jshmemrun\" --host); COMP_CWORD=1; _jshmemrun; echo ${COMPREPLY[*]}";

        assertThat(start(home.resolve("bin/jshmemrun").toString(), "info")
                        .exits(0)
                        .out())
                .containsPattern("heap.size +3m +" + settings);
        assertThat(start("bash", "-c", complete, "bash", home.toString())
                        .exits(0)
                        .out())
                .isEqualTo("--host --hostfile --hosts\n");
        assertThat(home.resolve("examples")).isNotEmptyDirectory();
        assertThat(home.resolve("cache")).doesNotExist();
    }

    @Test
    @Tag("system")
    @Timeout(300)
    void theArchiveRunsTheBenchmarksInAPathWithASpace() throws Exception {
        Path home = unpackArchive();

        assertRunsTheBenchmarks(home.resolve("bin/jshmemrun"));

        try (Stream<Path> cached = Files.walk(home.resolve("cache"))) {
            assertThat(cached.map(file -> file.getFileName().toString()))
                    .contains("launcher.aot", "compiler.aot", "pe.aot", "network.aot");
        }
    }

    @Test
    @Tag("system")
    @Timeout(400)
    void aCloneBuildsItselfOnFirstUseAndAfterAChange() throws Exception {
        environment.put("JSHMEMRUN_CACHE", "off");
        environment.put("JAVA_HOME", "/no/such/jdk");
        // A repository of its own, so that the test sees the working tree and needs no history.
        String commitAndClone = """
                git init --quiet --bare origin
                git --git-dir=origin --work-tree="$1" add --all
                git --git-dir=origin --work-tree="$1" -c user.name=test -c user.email=test@localhost commit --quiet -m all
                git clone --quiet "file://$PWD/origin" 'my clone'
                """;
        start("sh", "-ec", commitAndClone, "sh", ROOT.toString()).exits(0);
        Path script = folder.resolve("my clone/jshmemrun");

        assertRunsTheBenchmarks(script);
        assertThat(start(script.toString(), "--version").exits(0).err()).isEmpty();
        Files.writeString(folder.resolve("my clone/jshmem-api/src/main/java/Broken.java"), "class {");
        LauncherRun broken = start(script.toString(), "--version").exits(1);

        assertThat(broken.err()).contains("the build failed", "Broken.java");
        assertThat(broken.out()).isEmpty();
    }

    @Test
    @Tag("system")
    @Timeout(300)
    void aSeparateProjectNeedsOnlyTheOneDependency() throws Exception {
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        start("cp", "-R", Path.of(TEST_CLASSES, "consumer").toString(), "app").exits(0);

        LauncherRun build = start(
                "mvn",
                "--batch-mode",
                "--file",
                "app",
                "-Dmaven.repo.local=" + scratchRepository(),
                "-Dtested.version=" + VERSION,
                "package");

        assertThat(build.exits(0).out()).contains("Tests run: 2, Failures: 0, Errors: 0");
        assertThat(jshmemrun("-np", "3", "-jar", "app/target/app-1.jar")
                        .exits(0)
                        .lines())
                .containsExactly("sum 6", "sum 6", "sum 6");
    }

    /** Makes a repository that links to all of the user's, but holds this build's jshmem. */
    private Path scratchRepository() throws IOException {
        Path scratch = folder.resolve("repository");
        for (String group : List.of("", "io")) {
            Files.createDirectory(scratch.resolve(group));
            try (Stream<Path> entries = Files.list(REPOSITORY.resolve(group))) {
                for (Path entry : entries.filter(path -> !path.endsWith("io") && !path.endsWith("jshmem"))
                        .toList()) {
                    Files.createSymbolicLink(scratch.resolve(group).resolve(entry.getFileName()), entry);
                }
            }
        }
        for (String artifact : List.of("jshmem-parent", "jshmem-api", "jshmem-runtime")) {
            Path place = Files.createDirectories(scratch.resolve("io/jshmem", artifact, VERSION));
            String name = artifact + "-" + VERSION;
            Path module = artifact.equals("jshmem-parent") ? ROOT : ROOT.resolve(artifact);
            Files.copy(module.resolve("target/installed-pom.xml"), place.resolve(name + ".pom"));
            if (!module.equals(ROOT)) {
                Files.copy(module.resolve("target", name + ".jar"), place.resolve(name + ".jar"));
            }
        }
        return scratch;
    }
}
