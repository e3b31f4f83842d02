package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import io.jshmem.conformance.ConformanceMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that are started over ssh. */
class SshClusterIT extends SshWorkbench {
    @BeforeEach
    void writeHostfile() throws IOException {
        Files.writeString(folder.resolve("hosts"), "alpha slots=1\nroot@beta:2\ngamma\n");
    }

    @Test
    void pesShareMemoryWithinAHostOnly() throws Exception {
        assertRingOfTwoPlusOne(scenario(ssh + " -H alpha:2,beta", "ring").exits(0));
    }

    @Test
    @Timeout(400)
    void theConformanceSuitePassesAcrossHosts() throws Exception {
        Path suite = Path.of(ConformanceMain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        LauncherRun run = jshmemrun(
                ssh, "--hostfile", "hosts", "-J" + NO_C2, "-cp", suite.toString(), ConformanceMain.class.getName());

        assertThat(run.exits(0).out()).contains("passed");
    }

    /** The launcher's own host is given by its address, so the benchmark and the library name it differently. */
    @Test
    @Timeout(400)
    void everyBenchmarkRunsAcrossHostsAndSaysSo() throws Exception {
        LauncherRun run = jshmemrun((ssh + " -J" + NO_C2
                        + " -H 10.77.0.1,root@beta,gamma bench --all --quick --max 64 --ntimes 1 --json all.json")
                .split(" "));

        assertThat(run.exits(0).out()).contains("TCP for bulk data", "shmem_barrier_all");
        Results results = ResultJson.read(folder.resolve("all.json"));
        assertThat(results.pes()).isEqualTo(3);
        assertThat(results.transport()).isEqualTo("net");
        assertThat(results.skipped()).isEmpty();
    }

    @Test
    void argumentsAndVariablesCrossSshAsTyped() throws Exception {
        environment.putAll(Map.of("SHMEM_OWN", "a $b", "CHOSEN", "c;'d"));
        String hard = "two  words 'and' \"quotes\" $HOME; *";

        assertThat(scenario(ssh + " -H beta -x CHOSEN", "echo", hard, "env:SHMEM_OWN", "env:CHOSEN")
                        .exits(0)
                        .lines())
                .containsExactly(hard, "a $b", "c;'d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H gamma,unplugged        | unplugged | No route to host
            -H gamma,nobody@beta      | beta      | Permission denied
            -H beta --iface docker0   | beta      | 172.17.0.1 (Connection refused)
            -H beta --wdir /run/none  | beta      | no working directory /run/none
            """)
    void aHostThatCannotStartIsNamedWithTheCause(String options, String host, String cause) throws Exception {
        assertFailsOn(host, cause, scenario(ssh + " " + options, "ring"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            launcher/target/lib           | holds no built jshmem
            .                             | jshmem must be installed at the same path
            """)
    void aHostWithoutTheInstallationIsNamed(String hidden, String cause) throws Exception {
        withHiddenOnBeta(ROOT.resolve(hidden).normalize(), cause);
    }

    @Test
    void aHostWithoutAJdkIsNamed() throws Exception {
        withHiddenOnBeta(Path.of(System.getProperty("java.home")).getParent(), "found no JDK 25");
    }

    private void withHiddenOnBeta(Path path, String cause) throws Exception {
        cluster.shell("beta", "mount -t tmpfs empty '" + path + "'");
        try {
            assertFailsOn("beta", cause, scenario(ssh + " -H alpha,beta", "ring"));
        } finally {
            cluster.shell("beta", "umount '" + path + "'");
        }
    }

    private static void assertFailsOn(String host, String cause, LauncherRun run) throws Exception {
        assertThat(run.exits(1).err())
                .startsWith("jshmemrun: cannot start PEs on " + host + ": ")
                .contains(cause)
                .hasLineCount(1);
    }

    private String agentOf(LauncherRun run, int pe, String host) throws Exception {
        return cluster.shell(host, "ps -o ppid= -p " + run.pidOf(pe)).strip();
    }

    @Test
    void aKilledAgentEndsTheJob() throws Exception {
        LauncherRun run = scenario(ssh + " -H alpha,beta,gamma", "hold").printed(3);

        cluster.shell("beta", "kill -KILL " + agentOf(run, 1, "beta"));

        assertThat(run.process().waitFor()).isEqualTo(1);
        assertThat(run.err())
                .startsWith("jshmemrun: lost beta: its agent was killed")
                .hasLineCount(1);
    }

    @Test
    void aKilledLauncherLeavesNothingOnAnyHost() throws Exception {
        LauncherRun run = scenario(ssh + " -H alpha,beta,gamma", "hold").printed(3);

        cluster.shell("alpha", "kill -KILL " + agentOf(run, 0, "alpha"));

        cluster.awaitClean();
    }

    @Test
    void aCutLinkEndsTheJobOnBothSidesOfIt() throws Exception {
        environment.put("JSHMEM_CONTROL_TIMEOUT", "10");
        LauncherRun run = scenario(ssh + " -H alpha,beta,gamma", "hold").printed(3);

        cutOff("gamma");
        try {
            assertThat(run.process().waitFor()).isEqualTo(1);
            assertThat(run.err())
                    .startsWith("jshmemrun: lost gamma: it has been silent for 10 s")
                    .hasLineCount(1);
            cluster.awaitClean();
        } finally {
            cluster.shell("gamma", "nft delete table inet cut");
        }
    }

    @Test
    void aStoppedJobLeavesAHostThatHasLostTheLauncher() throws Exception {
        environment.put("JSHMEM_CONTROL_TIMEOUT", "4");
        LauncherRun run = scenario(ssh + " -H alpha,beta", "hold").printed(2);
        String status = "/proc/" + run.pidOf(1) + "/status";
        cluster.shell("alpha", "kill -TSTP " + agentOf(run, 0, "alpha"));
        cluster.shell("beta", "until grep -q stopped " + status + "; do sleep 0.1; done");

        cutOff("beta");
        try {
            cluster.shell("beta", "while grep -qs stopped " + status + "; do sleep 0.1; done");
        } finally {
            cluster.shell("beta", "nft delete table inet cut");
        }
        // nsenter has stopped with the launcher, and wakes it in turn.
        LauncherRun.start(
                        new ProcessBuilder(
                                "kill", "-CONT", Long.toString(run.process().pid())),
                        folder)
                .exits(0);
        assertThat(run.exits(1).err()).contains("lost beta");
    }

    private void cutOff(String host) throws Exception {
        cluster.shell(host, """
                nft -f - <<'RULES'
                table inet cut {
                  chain arriving { type filter hook input priority 0; iifname "eth0" drop; }
                  chain leaving { type filter hook output priority 0; oifname "eth0" drop; }
                }
                RULES
                """);
    }

    @Test
    void aPausedAgentAndAPausedPeAreWaitedFor() throws Exception {
        LauncherRun run = scenario(ssh + " -H alpha,beta", "hold").printed(2);
        String paused = run.pidOf(1) + " " + agentOf(run, 1, "beta");

        cluster.shell("beta", "kill -STOP " + paused);
        run.process().getOutputStream().close();
        Thread.sleep(Duration.ofSeconds(15));
        cluster.shell("beta", "kill -CONT " + paused);

        assertThat(run.exits(0).err()).isEmpty();
    }

    @Test
    void aTimeOutPrintsARemotePesStack() throws Exception {
        assertThat(scenario(ssh + " -H beta --timeout 8", "idle").exits(124).err())
                .contains(", thread \"main\":", "Scenarios.idle")
                .doesNotContain("gave no stack");
    }

    @Test
    void mpirunStartsPesThatFindEachOther() throws Exception {
        environment.putAll(Map.of("JSHMEM_RENDEZVOUS", "alpha:7400", "JSHMEM_SECRET", "a secret for this test only"));
        List<String> mpirun = List.of(
                "mpirun",
                "--allow-run-as-root",
                "--oversubscribe",
                "--bind-to",
                "none",
                "--mca",
                "oob_tcp_if_include",
                "eth0",
                "--mca",
                "plm_rsh_agent",
                "ssh -F " + shared.resolve("ssh_config"),
                "-x",
                "JSHMEM_RENDEZVOUS",
                "-x",
                "JSHMEM_SECRET",
                "-H",
                "alpha:2,beta");

        assertRingOfTwoPlusOne(start(concat(mpirun, plainJava("ring"))).exits(0));
        assertThat(start(concat(mpirun, plainJava("global-exit", "7"))).exits(7).out())
                .contains("last words");
    }
}
