package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The sample batch scripts, with each scheduler's variables and a stand-in for its remote command. */
@Tag("system")
class SchedulersIT extends Workbench {
    private static final String THROUGH_A_SHELL = "exec sh -c \"$*\"";
    private static final String WITH_NO_INPUT = "cd /; exec env -i PATH=/usr/bin:/bin \"$@\" </dev/null";

    static Stream<Arguments> schedulers() {
        return Stream.of(
                Arguments.of("pbs", "PBS_NODEFILE", "far\nfar\nnear\n", "pbs_tmrsh", WITH_NO_INPUT),
                Arguments.of("pbs", "PBS_NODEFILE", "far\nfar\nnear\n", "pbsdsh -h", WITH_NO_INPUT),
                Arguments.of("pbs", "PBS_NODEFILE", "far\nfar\nnear\n", "ssh -T -x -o BatchMode=yes", THROUGH_A_SHELL),
                Arguments.of("lsf", "LSB_MCPU_HOSTS", "far 2 near 1", "blaunch", THROUGH_A_SHELL),
                Arguments.of(
                        "sge",
                        "PE_HOSTFILE",
                        "far 2 q UNDEFINED\nnear 1 q UNDEFINED\n",
                        "qrsh -inherit -V",
                        THROUGH_A_SHELL));
    }

    @ParameterizedTest
    @MethodSource("schedulers")
    void theSampleScriptStartsAnAgentOnEachHost(
            String sample, String variable, String hosts, String command, String body, @TempDir Path home)
            throws Exception {
        String[] words = command.split(" ");
        standIn(words[0], "echo \"${0##*/} $*\" >>" + folder + "/calls; shift " + words.length + "; " + body);
        environment.put(
                variable,
                variable.endsWith("FILE")
                        ? Files.writeString(folder.resolve("nodes"), hosts).toString()
                        : hosts);
        environment.put("PROGRAM", "--iface lo -cp " + TEST_CLASSES + " " + Scenarios.class.getName() + " ring");
        environment.putAll(Map.of("PBS_O_WORKDIR", folder.toString(), "HOME", home.toString()));

        LauncherRun run =
                start("sh", ROOT.resolve("conf/job." + sample).toString()).exits(0);

        assertThat(run.lines())
                .map(line -> line.replaceFirst(" on .*,", ""))
                .containsExactlyInAnyOrder("PE 0 shares with 2", "PE 1 shares with 2", "PE 2 shares with 1");
        assertThat(Files.readAllLines(folder.resolve("calls")))
                .map(call -> call.replaceFirst(" \\S*env .*", ""))
                .containsExactlyInAnyOrder(command + " far", command + " near");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aRefusalLeavesNoOrdersAndNamesTheWayRound(@TempDir Path home) throws Exception {
        standIn("pbs_tmrsh", "echo 'tm_init failed' >&2; exit 255");
        environment.put(
                "PBS_NODEFILE",
                Files.writeString(folder.resolve("nodes"), "far\n").toString());
        environment.put("HOME", home.toString());

        assertThat(scenario("--iface lo", "ring").exits(1).err()).contains("tm_init failed", "--launch-agent ssh");
        assertThat(home).isEmptyDirectory();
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
