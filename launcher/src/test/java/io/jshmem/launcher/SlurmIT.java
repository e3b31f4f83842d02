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
        Path out = folder.resolve("job.out");
        String job = submit("checkpoint");
        LauncherRun.await(() -> Files.exists(out) && Files.readAllLines(out).size() >= 4);

        start("scancel", "--signal=USR1", target, job).exits(0);
        assertThat(awaitEnd(job)).contains("JobState=COMPLETED", "ExitCode=0:0");
        assertThat(Files.readAllLines(out)).contains("PE 0 heard 1", "PE 2 heard 1", "PE 3 heard 0");
    }

    @Test
    void theSampleBatchScriptRunsAndPassesAFailureOn() throws Exception {
        assertThat(awaitEnd(submit("exit", "5"))).contains("JobState=FAILED", "ExitCode=5:0");

        assertThat(Files.readString(folder.resolve("job.out")))
                .contains("jshmemrun: PE 3 on beta exited with status 5");
    }

    /** Submits the sample script with a scenario, and returns the job's id. */
    private String submit(String... scenario) throws Exception {
        environment.put("PATH", ROOT + ":" + System.getenv("PATH"));
        List<String> sbatch = List.of(
                "sbatch",
                "--parsable",
                "--output=job.out",
                ROOT + "/conf/job.sbatch",
                "-cp",
                TEST_CLASSES,
                Scenarios.class.getName());
        return start(concat(sbatch, List.of(scenario))).exits(0).out().strip();
    }

    /** Returns Slurm's record of a job once it has ended. {@code sbatch --wait} looks only after 2, 10 and 42 s. */
    private String awaitEnd(String job) throws Exception {
        start("sh", "-c", "while squeue --noheader --format=%i | grep -qx " + job + "; do sleep 0.2; done")
                .exits(0);
        return start("scontrol", "show", "job", job).exits(0).out();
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
