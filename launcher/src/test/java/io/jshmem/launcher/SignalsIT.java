package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The signals that do not end a job, with PEs on the launcher's host and behind an agent. */
@Tag("system")
class SignalsIT extends Workbench {
    private static final String HOSTS = "--iface lo --launch-agent ./login -H far:2,localhost:2";

    @BeforeEach
    void writeLaunchAgent() throws IOException {
        script("login", "shift; exec setsid -w /bin/sh -c \"$*\"");
    }

    @ParameterizedTest
    @CsvSource({"USR1, false", "USR1, true", "USR2, true"})
    void aWarningReachesEachListenerOnceAndHarmsNobody(String signal, boolean toEveryProcess) throws Exception {
        LauncherRun run = scenario(HOSTS, "checkpoint").printed(4);
        String others = toEveryProcess
                ? run.process()
                        .descendants()
                        .map(process -> " " + process.pid())
                        .collect(Collectors.joining())
                : "";

        start("/bin/sh", "-c", "kill -" + signal + " " + run.process().pid() + others)
                .exits(0);

        assertThat(run.exits(0).lines()).contains("PE 0 heard 1", "PE 1 heard 1", "PE 2 heard 1", "PE 3 heard 0");
        assertThat(run.out() + run.err()).hasLineCount(8);
    }

    @Test
    void aStoppedJobOutlastsItsTimeOutsAndGoesOn() throws Exception {
        environment.putAll(Map.of("JSHMEM_CONTROL_TIMEOUT", "2", "JSHMEM_UDP_TIMEOUT", "2"));
        LauncherRun run = scenario(HOSTS, "hold").printed(4);
        List<Long> pids = List.of(run.process().pid(), run.pidOf(0), run.pidOf(1), run.pidOf(2), run.pidOf(3));

        signal("TSTP", run.process().pid());
        LauncherRun.await(() -> pids.stream().allMatch(pid -> state(pid) == 'T'));
        Thread.sleep(3500);
        signal("CONT", run.process().pid());

        assertThat(run.exits(0).err()).isEmpty();
    }

    /** The launcher's own PEs keep running, and wait for the agent's for longer than their time-out. */
    @Test
    void aJobOutlastsASigstopOfTheLauncherAlone() throws Exception {
        environment.putAll(Map.of("JSHMEM_CONTROL_TIMEOUT", "3", "JSHMEM_UDP_TIMEOUT", "3"));
        LauncherRun run = scenario(HOSTS, "checkpoint").printed(4);

        signal("STOP", run.process().pid());
        LauncherRun.await(() -> state(run.pidOf(0)) == 'T' && state(run.pidOf(1)) == 'T');
        Thread.sleep(4000);
        signal("CONT", run.process().pid());
        LauncherRun.await(() -> state(run.pidOf(0)) != 'T');
        signal("USR2", run.process().pid());

        assertThat(run.exits(0).err()).isEmpty();
    }

    /** The launcher reads the terminal for a PE 0 on another host, which would stop a job in the background. */
    @Test
    void aJobInTheBackgroundOfATerminalRuns() throws Exception {
        script("job", "set -m; " + String.join(" ", scenarioCommand(HOSTS, "ring")) + " & wait $!");

        LauncherRun run = start("script", "--quiet", "--return", "--command", "bash job", "/dev/null");

        assertThat(run.process().waitFor()).as(run.out()).isZero();
        assertThat(run.lines()).filteredOn(line -> line.contains(" got ")).hasSize(4);
    }
}
