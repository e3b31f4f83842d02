package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Agents on this host, behind a script that treats its command as a login shell would. */
@Tag("system")
class AgentsIT extends Workbench {
    private static final String REMOTE = "--iface lo --launch-agent ./login -H ";

    @BeforeEach
    void writeLaunchAgent() throws IOException {
        script("login", "echo Welcome to $1; shift; cd /; exec env -i PATH=/usr/bin:/bin /bin/sh -c \"$*\"");
    }

    @Test
    void argumentsAndVariablesArriveAsTyped() throws Exception {
        environment.putAll(Map.of("SHMEM_OWN", "a $b", "CHOSEN", "c;'d", "UNCHOSEN", "e", "LC_ALL", "C.UTF-8"));
        String hard = "two  words 'and' \"quotes\" $HOME; `id` \\ *";

        LauncherRun run = scenario(
                REMOTE + "far -x CHOSEN",
                "echo",
                hard,
                "",
                "env:SHMEM_OWN",
                "env:CHOSEN",
                "env:UNCHOSEN",
                "property:user.dir");

        assertThat(run.exits(0).lines()).containsExactly(hard, "", "a $b", "c;'d", "null", folder.toString());
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aSourceProgramIsSentToTheHost() throws Exception {
        Files.writeString(
                folder.resolve("Hi.java"), "void main() { io.jshmem.Shmem.run(shmem -> IO.println(shmem.nPes())); }");

        assertThat(jshmemrun((REMOTE + "far:2 Hi.java").split(" ")).exits(0).lines())
                .containsExactly("2", "2");
        assertThat(shm).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"sparcv9, false", "$(uname -m), true"})
    void theLaunchersJdkIsPreferredOnlyIfItFitsTheProcessor(String architecture, boolean preferred) throws Exception {
        Files.createDirectories(folder.resolve("jdk/bin"));
        script("jdk/bin/java", "echo chosen");
        String release = "printf 'JAVA_VERSION=\"25\"\\nOS_ARCH=\"%s\"\\n' " + architecture + " >jdk/release";
        environment.putAll(
                Map.of("JSHMEMRUN_JAVA_HOME", folder + "/jdk", "JAVA_HOME", System.getProperty("java.home")));

        LauncherRun run =
                start("sh", "-c", release + "; exec \"$0\" --agent", SCRIPT).exits(preferred ? 0 : 1);

        assertThat(run.out() + run.err()).contains(preferred ? "chosen" : "the agent received no job description");
    }

    @Test
    void muchInputReachesARemotePe0() throws Exception {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        CRC32 sum = new CRC32();
        sum.update(bytes);

        LauncherRun run = scenario(REMOTE + "far,localhost", "checksum");
        try (OutputStream input = run.process().getOutputStream()) {
            input.write(bytes);
        }

        assertThat(run.exits(0).lines())
                .containsExactlyInAnyOrder("PE 0 read 3145728 " + sum.getValue(), "PE 1 read 0 0");
    }

    @Test
    void aSlowReaderLosesNoOutput() throws Exception {
        List<String> pager = List.of("/bin/sh", "-c", "\"$@\" | (read -r first; sleep 2; wc -l)", "sh");

        assertThat(start(concat(pager, scenarioCommand(REMOTE + "far,near", "chatter")))
                        .exits(0)
                        .out())
                .isEqualTo("399\n");
    }

    @Test
    void aLostAgentEndsTheJobOnEveryHost() throws Exception {
        LauncherRun run = scenario(REMOTE + "far,near", "idle").printed(2);
        List<ProcessHandle> family = run.process().descendants().toList();

        ProcessHandle.of(run.pidOf(1))
                .flatMap(ProcessHandle::parent)
                .orElseThrow()
                .destroyForcibly();

        assertThat(run.exits(1).err()).matches("jshmemrun: lost near: its agent was killed.*\n");
        awaitNoTrace(family);
    }

    @Test
    void agentsCleanUpAfterAKilledLauncher() throws Exception {
        LauncherRun run = scenario(REMOTE + "far", "idle").printed(1);
        List<ProcessHandle> family = run.process().descendants().toList();

        run.process().destroyForcibly();

        awaitNoTrace(family);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            echo 'No route to host' >&2; exit 255   | ./login exited with status 255: No route to host
            shift; eval "$* </dev/null"             | the agent received no job description
            shift; eval "printf '\\\\0\\\\0030.0' >old; $* <old" | , but the launcher has 0.0; install the same build
            """)
    void aHostThatCannotStartIsNamedWithTheCause(String login, String cause) throws Exception {
        script("login", login);

        assertThat(scenario(REMOTE + "far,localhost", "ring").exits(1).err())
                .startsWith("jshmemrun: cannot start PEs on far: ")
                .contains(cause)
                .hasLineCount(1);
    }

    @Test
    void aLoginThatHangsIsEndedAndTheAddressesAreNamed() throws Exception {
        script("login", "sleep 300 & echo $! >pid; wait");
        environment.put("JSHMEM_CONTROL_TIMEOUT", "1");

        assertThat(scenario(REMOTE + "far", "ring").exits(1).err())
                .contains("on far", "did not connect within 1 s", "127.0.0.1");
        ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid")).strip()))
                .ifPresent(sleeper -> assertThat(sleeper.info().command()).isEmpty());
    }
}
