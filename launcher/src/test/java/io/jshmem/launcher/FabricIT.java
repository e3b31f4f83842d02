package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.job.launch.JvmOptions;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on libfabric's providers that need no card, on one host and on two. */
class FabricIT extends SshWorkbench {
    @AfterEach
    void openTheFirewall() throws Exception {
        cluster.shell("beta", "nft flush ruleset");
    }

    private LauncherRun job(String options, String scenario) throws Exception {
        return scenario(ssh + " --transport fabric " + options, scenario);
    }

    @Test
    void hostsShareMemoryWithinAndUseLibfabricBetweenAndTheJvmKeepsItsSignals() throws Exception {
        LauncherRun run = job("-H alpha:2,beta", "jvm-signals").exits(0);

        assertThat(run.lines())
                .containsExactlyInAnyOrder(
                        "caught 3",
                        "caught 3",
                        "caught 3",
                        "right by shm and shm",
                        "right by fabric and fabric",
                        "right by fabric and fabric");
        assertThat(run.err()).isEmpty();
    }

    /** This provider installs handlers as an endpoint opens. */
    @Test
    void theProviderShmLeavesTheJvmItsSignals() throws Exception {
        assertThat(job("-np 2 -J-Djshmem.fabric.provider=shm", "jvm-signals")
                        .exits(0)
                        .lines())
                .containsOnly("caught 3", "right by fabric and fabric");
    }

    /** The workbench checks that the provider's files are gone. */
    @Test
    void aKilledPeEndsTheJobAndLeavesNoFile() throws Exception {
        LauncherRun run = job("-np 2 -J-Djshmem.fabric.provider=shm", "stream").printed(2);
        assertThat(cluster.shell("alpha", "ls /dev/shm")).contains("-queue");
        signal("KILL", run.pidOf(1));

        assertThat(run.exits(137).err()).contains("PE 1", "SIGKILL");
    }

    @Test
    void aLinkThatStopsCarryingAbortsTheJobAndNamesTheDevice() throws Exception {
        LauncherRun run = job("-H alpha,beta --udp-ports 21000-21003 -J-Djshmem.udp.timeout=3", "stream")
                .printed(2);
        cluster.shell(
                "beta",
                "nft add table ip t && nft add chain ip t c '{ type filter hook input priority 0; }'"
                        + " && nft add rule ip t c tcp dport 21000-21003 drop && nft add rule ip t c tcp sport 21000-21003 drop");

        assertThat(run.exits(1).err()).contains("has had no answer from PE", "libfabric's provider tcp on eth0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2 -J-Djshmem.fabric.library=libnone.so.1 | cannot load libnone.so.1
            -np 2 -J-Djshmem.fabric.library=libm.so.6    | libm.so.6 is not libfabric
            -np 2 --iface mlx5_0                         | matches no device of libfabric here; there are [eth0 10.77.0.1
            -H alpha,beta -J-Djshmem.fabric.provider=shm | shm cannot connect hosts
            -H beta:2 -J-Djshmem.fabric.provider=verb    | on beta: libfabric has no provider 'verb' with a device here; set fabric.provider to one of tcp
            """)
    void whatCannotWorkIsRefusedBeforeTheProgramStarts(String options, String message) throws Exception {
        assertRefused(scenario(ssh + " --transport fabric " + options, "echo", "started"), message);
    }

    @Test
    void hostsWithDifferentProvidersAreRefused() throws Exception {
        script(
                "agent",
                "host=$1; shift; exec ssh -F " + shared.resolve("ssh_config")
                        + " \"$host\" JSHMEM_FABRIC_PROVIDER=sockets \"$@\"");

        assertRefused(
                scenario("--launch-agent ./agent --transport fabric -H alpha,beta", "echo", "started"),
                "no provider of libfabric in common: alpha has tcp");
    }

    private static void assertRefused(LauncherRun run, String message) throws Exception {
        assertThat(run.exits(2).err()).contains(message).hasLineCount(1);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aResultNamesTheProviderAndARunOnSocketsNamesTheUnusedCard() throws Exception {
        String bench = " -J" + NO_C2 + " -H alpha,beta bench --bench get:latency --quick --max 8 --json run.json";
        jshmemrun((ssh + " --transport fabric" + bench).split(" ")).exits(0);
        assertThat(Files.readString(folder.resolve("run.json")).replace(" ", ""))
                .contains("\"transport\":\"fabric\"", "\"provider\":\"tcp", "\"device\":\"eth0\"")
                .containsPattern("\"version\":\"\\d+\\.\\d+\"");

        cluster.shell("beta", "mount -t tmpfs none /sys/class && mkdir -p /sys/class/infiniband/mlx5_0");
        try {
            assertThat(jshmemrun((ssh + " --transport tcp" + bench).split(" "))
                            .exits(0)
                            .out())
                    .containsPattern("beta has an RDMA device.*--transport fabric");
        } finally {
            cluster.shell("beta", "umount /sys/class");
        }
    }

    @Test
    void anEmbeddedJobWithoutTheJvmFlagIsToldIt() throws Exception {
        environment.put("JSHMEM_TRANSPORT", "fabric");

        assertThat(start(plainJava("threads")).exits(1).err())
                .contains("needs the JVM flag " + JvmOptions.NATIVE_ACCESS);
    }

    @Test
    void infoListsTheDevicesAndAJobOnSocketsLoadsNoLibfabric() throws Exception {
        assertThat(jshmemrun("info").exits(0).out())
                .contains("--transport fabric prefers tcp")
                .containsPattern("tcp\\S* +eth0, .*lo");

        LauncherRun run = scenario("-np 2 --transport tcp", "hold").printed(2);
        assertThat(cluster.shell("alpha", "cat /proc/[0-9]*/maps 2>/dev/null || true"))
                .contains("libjvm.so")
                .doesNotContain("libfabric");
        run.exits(0);
    }
}
