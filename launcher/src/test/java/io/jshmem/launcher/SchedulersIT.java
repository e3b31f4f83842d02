package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.host.HostName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The sample batch scripts of PBS and LSF, with each scheduler's variables and a stand-in for its remote command. */
@Tag("system")
class SchedulersIT extends Workbench {
    private static final String THROUGH_A_SHELL = "exec sh -c \"$*\"";

    /** PBS gives a task no input, and sends its output to the job's own files. */
    private static final String AS_A_PBS_TASK = "cd /; exec env -i \"$@\" </dev/null >/dev/null 2>&1";

    private static final String NODES = "far\nfar\nnear\n";

    static Stream<Arguments> schedulers() {
        return Stream.of(
                Arguments.of("pbs", "PBS_NODEFILE", NODES, "pbs_tmrsh far", "pbs_tmrsh near", AS_A_PBS_TASK),
                Arguments.of("pbs", "PBS_NODEFILE", NODES, "pbsdsh -n 0 --", "pbsdsh -n 2 --", AS_A_PBS_TASK),
                Arguments.of(
                        "pbs",
                        "PBS_NODEFILE",
                        NODES,
                        "ssh -T -x -o BatchMode=yes far",
                        "ssh -T -x -o BatchMode=yes near",
                        THROUGH_A_SHELL),
                Arguments.of("lsf", "LSB_MCPU_HOSTS", "far 2 near 1", "blaunch far", "blaunch near", THROUGH_A_SHELL));
    }

    @ParameterizedTest
    @MethodSource("schedulers")
    void theSampleScriptStartsAnAgentOnEachHost(
            String sample, String variable, String hosts, String far, String near, String body, @TempDir Path home)
            throws Exception {
        String[] words = far.split(" ");
        standIn(words[0], "echo \"${0##*/} $*\" >>" + folder + "/calls; shift " + (words.length - 1) + "; " + body);
        environment.put(
                variable,
                variable.endsWith("FILE")
                        ? Files.writeString(folder.resolve("nodes"), hosts).toString()
                        : hosts);
        environment.put("PROGRAM", "--iface lo -cp " + TEST_CLASSES + " " + Scenarios.class.getName() + " ring");
        environment.putAll(Map.of("PBS_O_WORKDIR", folder.toString(), "HOME", home.toString()));
        if (sample.equals("pbs")) {
            environment.put("PBS_O_PATH", environment.put("PATH", "/usr/bin:/bin"));
        }

        LauncherRun run =
                start("sh", ROOT.resolve("conf/job." + sample).toString()).exits(0);

        assertThat(run.lines())
                .map(line -> line.replaceFirst(" on .*,", ""))
                .containsExactlyInAnyOrder("PE 0 shares with 2", "PE 1 shares with 2", "PE 2 shares with 1");
        assertThat(Files.readAllLines(folder.resolve("calls")))
                .map(call -> call.replaceFirst(" (env|/bin/sh) .*", ""))
                .containsExactlyInAnyOrder(far, near);
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            pbs_tmrsh | echo 'tm_init failed' >&2; exit 255                                     | tm_init failed. If this job may not start tasks that way, use --launch-agent ssh
            pbs_tmrsh | shift; ulimit -v 1000000; "$@" >/dev/null 2>&1                          | on far: ulimit -v is 1000000 KiB
            pbs_tmrsh | shift; rm "$HOME"/.jshmem-*; "$@" >/dev/null 2>&1                       | share the home directory
            pbsdsh    | shift 3; rm "$HOME"/.jshmem-*; "$@"; echo "task 0x00000000 exit status $?" | share the home directory
            """)
    void aPbsTaskThatFailsIsNamedWithItsOwnCause(String command, String body, String cause, @TempDir Path home)
            throws Exception {
        standIn(command, body);
        environment.put(
                "PBS_NODEFILE",
                Files.writeString(folder.resolve("nodes"), "far\n").toString());
        environment.put("HOME", home.toString());

        assertThat(scenario("--iface lo", "ring").exits(1).err())
                .contains(cause)
                .hasLineCount(1);
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void theNameServiceDecidesWhichNameIsThisHosts() throws Exception {
        String namesake = HostName.local().split("\\.", -1)[0] + ".elsewhere.test";
        Path names = Files.writeString(folder.resolve("names"), "127.0.1.1 alias\n192.0.2.1 " + namesake + "\n");
        Path nodes =
                Files.writeString(folder.resolve("nodes"), "alias 1 q UNDEFINED\n" + namesake + " 1 q UNDEFINED\n");
        environment.putAll(
                Map.of("PE_HOSTFILE", nodes.toString(), "JDK_JAVA_OPTIONS", "-Djdk.net.hosts.file=" + names));
        standIn("qrsh", "echo $3 >>calls; shift 3; " + THROUGH_A_SHELL);

        scenario("--iface lo", "echo").exits(0);

        assertThat(Files.readAllLines(folder.resolve("calls"))).containsExactly(namesake);
    }

    @Test
    void aHostfileGivesSshItsPortAndEachHostItsAddress() throws Exception {
        standIn("ssh", "echo \"$*\" >>calls; while [ \"$1\" != env ]; do shift; done; " + THROUGH_A_SHELL);
        Files.writeString(folder.resolve("hosts"), "far port=2222 ifhn=127.0.0.1 binding=x\nnear binding=y cores=2\n");

        LauncherRun run = scenario("-f hosts --iface none0,lo", "echo", "property:jshmem.iface")
                .exits(0);

        assertThat(run.lines()).containsExactlyInAnyOrder("127.0.0.1", "none0,lo");
        assertThat(run.err()).contains("ignoring binding=, cores=").hasLineCount(1);
        assertThat(Files.readString(folder.resolve("calls")))
                .contains("-p 2222 far", "yes near")
                .doesNotContain("ConnectTimeout");
    }
}
