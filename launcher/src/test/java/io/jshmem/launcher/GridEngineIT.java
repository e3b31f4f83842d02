package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sample script under Grid Engine's own daemons, which know the two hosts by full names that {@code hostname} lacks. */
class GridEngineIT extends ClusterWorkbench {
    private static final String SGE_ROOT = "/run/sge";
    private static final List<String> NODES = List.of("alpha", "beta");

    @Override
    void startServices() throws Exception {
        Path hosts = shared.resolve("hosts");
        Files.writeString(hosts, Files.readString(hosts).replaceAll("alpha|beta", "$0.cluster.test $0"));
        String prefix = "SGE_ROOT=" + SGE_ROOT + " ";
        for (String host : NODES) {
            cluster.shell(host, prefix + "sh " + TestCluster.SCRIPTS.resolve("gridengine.sh"));
        }
    }

    @BeforeEach
    void useThePrivateGridEngine() {
        environment.putAll(Map.of("SGE_ROOT", SGE_ROOT, "PATH", ROOT + ":" + System.getenv("PATH")));
    }

    @Test
    void aJobOnOneHostStartsNoTaskAndFitsItsMemoryLimit() throws Exception {
        submit("-pe smp 2 -l h_vmem=2G -sync y", "ring");

        assertThat(output().lines())
                .containsExactlyInAnyOrder("PE 0 on alpha got 1, shares with 2", "PE 1 on alpha got 0, shares with 2");
    }

    @Test
    void theWarningOfAKillReachesEveryListener() throws Exception {
        String job = submit("-notify", "checkpoint");
        awaitLines(4);

        start("qdel", job).exits(0);

        awaitLines(8);
        assertThat(output().lines().skip(4))
                .containsExactlyInAnyOrder("PE 0 heard 1", "PE 1 heard 1", "PE 2 heard 1", "PE 3 heard 0");
    }

    @Test
    void aSuspendedJobGoesOnAndADeletedOneLeavesNoData() throws Exception {
        environment.putAll(Map.of("JSHMEM_CONTROL_TIMEOUT", "4", "JSHMEM_UDP_TIMEOUT", "4"));
        String job = submit("-l h_vmem=2G", "stream");
        awaitLines(4);

        start("qmod", "-sj", job).exits(0);
        LauncherRun.await(() -> stoppedJvms("alpha") == 3 && stoppedJvms("beta") >= 2);
        Thread.sleep(4000);
        long before = receivedByBeta();
        start("qmod", "-usj", job).exits(0);
        LauncherRun.await(
                () -> receivedByBeta() - before > 20 << 20 || output().lines().count() > 4);
        assertThat(output()).hasLineCount(4);

        start("qdel", job).exits(0);
        for (String host : NODES) {
            cluster.shell(host, "while ps -e -o args= | grep -qE 'bin/[j]ava|jshmem-[r]eaper'; do sleep 0.1; done");
            // Grid Engine kills the reaper too, so a few small files wait for the next job.
            assertThat(cluster.shell(host, "find /dev/shm -type f -size +32k")).isEmpty();
            cluster.shell(host, "rm -rf /dev/shm/jshmem-*");
        }
    }

    /** Submits the sample script with a scenario, and returns the job's id. The launcher runs on alpha, whatever the hosts' load. */
    private String submit(String options, String scenario) throws Exception {
        String program =
                "PROGRAM=-J" + NO_C2 + " -cp " + TEST_CLASSES + " " + Scenarios.class.getName() + " " + scenario;
        List<String> qsub =
                List.of(("setpriv --regid=65534 --clear-groups qsub -terse -j y -o job.out " + options).split(" "));
        LauncherRun run =
                start(concat(qsub, List.of("-masterq", "all.q@alpha", "-v", program, ROOT + "/conf/job.sge")));
        assertThat(run.process().waitFor()).as(run.out() + run.err() + output()).isZero();
        return run.lines().getFirst();
    }

    private String output() throws Exception {
        Path file = folder.resolve("job.out");
        return Files.exists(file) ? Files.readString(file) : "";
    }

    private void awaitLines(int count) throws Exception {
        LauncherRun.await(() -> output().lines().count() >= count || output().contains("jshmemrun:"));
        assertThat(output()).hasLineCount(count);
    }

    private long stoppedJvms(String host) throws Exception {
        return cluster.shell(host, "sleep 0.1; ps -C java -o state= || true")
                .lines()
                .filter("T"::equals)
                .count();
    }

    private long receivedByBeta() throws Exception {
        return Long.parseLong(cluster.shell("beta", "sleep 0.1; grep eth0: /proc/net/dev")
                .strip()
                .split("[:\\s]+")[1]);
    }
}
