package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings and JVM options, wherever they stand. */
@Tag("system")
class SettingsIT extends Workbench {
    private static final String FAR = "--control-iface lo --launch-agent ./login -H far:2";

    @BeforeEach
    void writeLaunchAgent() throws IOException {
        script(
                "login",
                "shift; cd /; exec env -i PATH=/usr/bin:/bin $(cat " + folder
                        + "/remote 2>/dev/null) /bin/sh -c \"$*\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2 --transport udp -x JSHMEM_UDP_TERM=100k | must be a power of two
            -np 2 --transport net -x JSHMEM_UDP_MTU=9     | udp.mtu=9
            -np 2 --transport tcp --iface none0           | matches no interface here
            -np 2 --transport tcp --udp-ports 5-4         | rising range
            -np 3 --transport tcp --udp-ports 40000-40001 | one port for each
            -np 2 -x JSHMEM_SHM_GROUPS=2,1                | adds up to 3
            -np 2 -x JSHMEM_SHM_DIR=/no/such              | set shm.dir
            -np 2 -x JSHMEM_CONFIG=/dev/zero              | larger than the limit of 1 MiB
            -np 2 -x JSHMEM_CONFIG=nul                    | not UTF-8
            -np 2 -x JSHMEM_CONFIG=long                   | adds up to 40000
            -np 2 -J@options                              | heap.size is 'much'
            FAR --transport tcp --iface none0             | on far: iface=none0
            FAR --control-iface none0                     | control.iface=none0
            """)
    void aWrongSettingIsOneLineBeforeAnyPeStarts(String options, String cause) throws Exception {
        Files.writeString(folder.resolve("nul"), "iface=a\\u0000b");
        Files.writeString(folder.resolve("long"), "shm.groups=" + "1,".repeat(39_999) + "1");
        Files.writeString(folder.resolve("options"), "\"-Djshmem.heap.size=much\"");

        LauncherRun run =
                scenario(options.replace("FAR", FAR), "echo", "started").exits(2);

        assertThat(run.err()).contains(cause).hasLineCount(1).hasSizeLessThan(1000);
        assertThat(run.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            C.UTF-8 | auto | 0 | right by tcp and tcp
            C.UTF-8 | udp  | 2 | all ASCII
            C       | auto | 2 | set LC_ALL=C.UTF-8
            """)
    void aFolderOutsideAsciiWorksOrIsRefused(String locale, String transport, int status, String text)
            throws Exception {
        environment.putAll(Map.of("LC_ALL", locale, "JSHMEM_SHM_GROUPS", "1,1"));
        String shell =
                "export JSHMEM_SHM_DIR=$PWD/$(printf 'gr\\303\\266sse'); mkdir $JSHMEM_SHM_DIR; \"$@\"; s=$?; rmdir $JSHMEM_SHM_DIR && exit $s";

        LauncherRun run = start(concat(
                        List.of("sh", "-c", shell, "sh"), scenarioCommand("-np 2 --transport " + transport, "route")))
                .exits(status);

        assertThat(run.out() + run.err()).contains(text).hasLineCount(status == 0 ? 2 : 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 1 -J@gc                    |                          |
            -np 1 -J-XX:VMOptionsFile=gc   |                          |
            -np 1 -J-XX:Flags=flags        |                          |
            -np 1                          | JDK_JAVA_OPTIONS=@gc     |
            FAR -np 1                      |                          | JAVA_TOOL_OPTIONS=-XX:+UseParallelGC
            """)
    void theUsersCollectorWinsWhereverItStands(String options, String here, String there) throws Exception {
        Files.writeString(folder.resolve("gc"), "-Xss2m\r\n\"-XX:+UseParallelGC\"\r\n");
        Files.writeString(folder.resolve("flags"), "+UseParallelGC\n");
        Files.writeString(folder.resolve("remote"), Objects.toString(there, ""));
        if (here != null) {
            environment.put(here.split("=")[0], here.split("=")[1]);
        }

        assertThat(scenario(options.replace("FAR", FAR), "echo", "flag:UseParallelGC")
                        .exits(0)
                        .lines())
                .containsExactly("true");
    }

    @Test
    void aCollectorInACommentChangesNothing() throws Exception {
        Files.writeString(folder.resolve("gc"), "# -XX:+UseG1GC\n");

        assertThat(scenario("-np 1 -J@gc", "echo", "flag:UseSerialGC").exits(0).lines())
                .containsExactly("true");
    }

    @Test
    void aSourceProgramMayUseIncubatingAndPreviewFeatures() throws Exception {
        Files.writeString(folder.resolve("Lanes.java"), """
                import jdk.incubator.vector.*;
                void main() {
                    long sum = LongVector.broadcast(LongVector.SPECIES_128, 21).reduceLanes(VectorOperators.ADD);
                    IO.println(sum instanceof int small ? small : -1);
                }
                """);
        Files.writeString(folder.resolve("options"), "--add-modules jdk.incubator.vector\n");

        assertThat(jshmemrun("-np", "1", "-J--enable-preview", "Lanes.java")
                        .exits(2)
                        .err())
                .contains("-J--add-modules=jdk.incubator.vector");
        assertThat(jshmemrun("-np", "1", "-J@options", "Lanes.java").exits(2).err())
                .contains("-J--enable-preview");
        assertThat(jshmemrun("-np", "1", "-J--add-modules=jdk.incubator.vector", "-J--enable-preview", "Lanes.java")
                        .exits(0)
                        .lines())
                .containsExactly("42");
    }

    @Test
    void aRelativeSettingsFileInAJvmOptionIsReadFromThePesFolder() throws Exception {
        Path inner = Files.createDirectory(folder.resolve("inner"));
        Files.writeString(inner.resolve("mine.properties"), "shm.groups=1,1");

        LauncherRun run = scenario(FAR + " --wdir inner -J-Djshmem.config=mine.properties", "ring");

        assertThat(run.exits(0).lines()).hasSize(2).allMatch(line -> line.endsWith("shares with 1"));
    }

    @Test
    void aRelativeSettingsFileAndAWildcardHoldOnAnotherHostAndInAnotherFolder() throws Exception {
        Files.writeString(folder.resolve("mine.properties"), "shm.groups=1,1");
        Files.createDirectory(folder.resolve("lib"));
        start(
                        Path.of(JAVA).resolveSibling("jar").toString(),
                        "cf",
                        "lib/all.jar",
                        "-C",
                        TEST_CLASSES,
                        "io/jshmem/launcher")
                .exits(0);
        environment.put("JSHMEM_CONFIG", "mine.properties");

        LauncherRun run = jshmemrun((FAR + " --wdir / -cp lib/* " + Scenarios.class.getName() + " ring").split(" "));

        assertThat(run.exits(0).lines()).hasSize(2).allMatch(line -> line.endsWith("shares with 1"));
    }
}
