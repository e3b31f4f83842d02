package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        LauncherRun.await(() -> cluster.shell("alpha", prefix + "sinfo --noheader --format='%t %D' || true")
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N1 -n2 : -N1 -n1                  | env:SLURMD_NODENAME | alpha alpha beta
            -N2 -n3 --gpus=3                   | env:SLURM_STEP_GPUS | 0,1 0,1 0
            -N2 -n3 --gpus-per-task=1          | env:SLURM_STEP_GPUS | 0,1 0,1 0
            -N2 -n4 --ntasks-per-gpu=2         | env:SLURM_STEP_GPUS | 0 0 0 0
            -N2 -n4 srun -N1 -n1               | env:SLURMD_NODENAME | alpha alpha beta beta
            """)
    void eachPeGetsItsNodeAndThatNodesGpus(String request, String probe, String expected) throws Exception {
        List<String> salloc = List.of(("salloc --quiet " + request).split(" "));

        assertThat(start(concat(salloc, scenarioCommand("--map-by slot", "echo", probe)))
                        .exits(0)
                        .lines())
                .containsExactlyInAnyOrder(expected.split(" "));
    }

    @Test
    void cpusPerTaskDecideTheBindingAndTheShare() throws Exception {
        String options = "-J-XX:+UseParallelGC --bind-to ";

        LauncherRun two = start(concat(
                List.of("salloc", "--quiet", "-n1", "-c2"),
                scenarioCommand(options + "core", "echo", "flag:ParallelGCThreads")));
        assertThat(two.exits(0).lines())
                .containsExactly(
                        Integer.toString(Math.min(2, Runtime.getRuntime().availableProcessors())));
        LauncherRun one = start(concat(
                List.of("salloc", "--quiet", "-n1", "-c1"),
                scenarioCommand(options + "none", "echo", "flag:ParallelGCThreads")));
        assertThat(one.exits(0).lines()).containsExactly("1");
    }

    /** Without {@code --batch} the signal goes where that of {@code sbatch --signal=USR1@60} does. */
    @ParameterizedTest
    @ValueSource(strings = {"--quiet", "--batch"})
    void aCallForACheckpointReachesThePes(String target) throws Exception {
        environment.put("PATH", ROOT + ":" + System.getenv("PATH"));
        Path out = folder.resolve("job.out");
        LauncherRun batch = start(
                "sbatch",
                "--wait",
                "--parsable",
                "--output=" + out,
                ROOT + "/conf/job.sbatch",
                "-cp",
                TEST_CLASSES,
                Scenarios.class.getName(),
                "checkpoint");
        LauncherRun.await(() -> Files.exists(out) && Files.readAllLines(out).size() >= 4);

        start("sh", "-c", "scancel --signal=USR1 " + target + " $(squeue --noheader --states=running --format=%i)")
                .exits(0);

        batch.exits(0);
        assertThat(Files.readAllLines(out)).contains("PE 0 heard 1", "PE 2 heard 1", "PE 3 heard 0");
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
