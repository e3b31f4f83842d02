package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs under Slurm's own daemons, on two nodes of two CPUs. The hosts run no sshd. */
class SlurmIT extends ClusterWorkbench {
    private static final String CONFIGURATION =
            TestCluster.SCRIPTS.resolve("slurm.conf").toString();

    @Override
    void startServices() throws Exception {
        cluster.shell("alpha", "head -c 128 /dev/urandom >munge_key");
        String prefix = "SLURM_CONF='" + CONFIGURATION + "' ";
        for (String host : List.of("alpha", "beta")) {
            cluster.shell(host, prefix + "sh " + TestCluster.SCRIPTS.resolve("slurm.sh") + " \"$1\"");
        }
        Run.await(() -> cluster.shell("alpha", prefix + "sinfo --noheader --format='%t %D' || true")
                .equals("idle 2\n"));
    }

    @BeforeEach
    void useThePrivateSlurm() {
        environment.put("SLURM_CONF", CONFIGURATION);
    }

    @Test
    void jshmemrunTakesHostsAndCountsFromTheAllocation() throws Exception {
        List<String> salloc = List.of("salloc", "--quiet", "--nodes=2", "--ntasks=3");

        assertRingOfTwoPlusOne(
                start(concat(salloc, scenarioCommand("--map-by slot", "ring"))).exits(0));
    }

    @Test
    void theSampleBatchScriptRunsAndPassesAFailureOn() throws Exception {
        environment.put("PATH", ROOT + ":" + System.getenv("PATH"));

        start(
                        "sbatch",
                        "--wait",
                        "--output=job.out",
                        ROOT.resolve("conf/job.sbatch").toString(),
                        "-cp",
                        TEST_CLASSES,
                        Scenarios.class.getName(),
                        "exit",
                        "5")
                .exits(5);

        assertThat(Files.readString(folder.resolve("job.out")))
                .contains("jshmemrun: PE 3 on beta exited with status 5");
    }

    @Test
    void srunStartsPesThatFindEachOther() throws Exception {
        Files.writeString(folder.resolve("secret"), "a secret for this test only\n");
        environment.putAll(Map.of("JSHMEM_RENDEZVOUS", "alpha:7400", "JSHMEM_SECRET_FILE", "secret"));

        assertRingOfTwoPlusOne(start(concat(List.of("srun", "--nodes=2", "--ntasks=3"), plainJava("ring")))
                .exits(0));
    }

    @Test
    void srunWithoutARendezvousIsNotSeveralLonePes() throws Exception {
        assertThat(start(concat(List.of("srun", "--ntasks=2"), plainJava("ring")))
                        .exits(1)
                        .err())
                .contains("set JSHMEM_RENDEZVOUS");
    }
}
