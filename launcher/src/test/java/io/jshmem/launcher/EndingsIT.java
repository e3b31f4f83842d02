package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that end early, on one host. The tests that mostly sleep run beside the others. */
@Tag("system")
class EndingsIT extends Workbench {
    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void aGlobalExitEndsAllPesWithItsStatus(int status) throws Exception {
        LauncherRun run = scenario("-np 2", "global-exit", "" + status).exits(status);

        assertThat(run.out()).isEqualTo("last words");
        assertThat(run.err()).isEmpty();
        assertThat(shm).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"throw", "throw-and-linger"})
    void aThrowShowsOneTraceAndNamesThePe(String how) throws Exception {
        LauncherRun run = scenario("-np 3", how).exits(1);

        assertThat(run.err()).containsOnlyOnce("Exception in thread").contains("Scenarios.leave");
        assertThat(run.err().lines().toList().getLast())
                .matches("jshmemrun: PE 2 on \\S+ failed: .*ArithmeticException: out of luck");
        assertThat(run.out()).isEqualTo("last words");
    }

    @ParameterizedTest
    @CsvSource({
        "exit, 5, 5, exited with status 5",
        "exit, 0, 1, exited without finalize",
        "skip-init, 0, 1, exited without calling init"
    })
    void anEarlyLeaverEndsTheJob(String how, String argument, int status, String cause) throws Exception {
        assertThat(scenario("-np 2", how, argument).exits(status).err())
                .matches("jshmemrun: PE 1 on \\S+ " + cause + ".*\n");
        assertThat(shm).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"auto, hold", "auto, idle", "tcp, stream", "net, stream"})
    void aKilledPeEndsTheOthersWhateverTheyDo(String transport, String scenario) throws Exception {
        LauncherRun run = scenario("-np 2 --transport " + transport, scenario).printed(2);
        List<ProcessHandle> family = run.process().descendants().toList();

        signal("KILL", run.pidOf(1));

        assertThat(run.process().waitFor()).isEqualTo(137);
        assertThat(run.err()).matches("jshmemrun: PE 1 on \\S+ was killed by SIGKILL .*\n");
        assertThat(family).noneMatch(ProcessHandle::isAlive);
        assertThat(shm).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"INT, hold, 130", "TERM, idle, 143", "KILL, hold, 137", "KILL, idle, 137"})
    void nothingOutlivesTheLauncher(String signal, String scenario, int status) throws Exception {
        // A build that runs in a shell's background would pass on an ignored SIGINT.
        LauncherRun run = start(concat(List.of("env", "--default-signal=INT"), scenarioCommand("-np 2", scenario)))
                .printed(2);
        List<ProcessHandle> family = run.process().descendants().toList();

        signal(signal, run.process().pid());

        assertThat(run.process().waitFor()).isEqualTo(status);
        awaitNoTrace(family);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aTimeOutPrintsEachStackAndNamesAStoppedPe() throws Exception {
        LauncherRun run = scenario("-np 3 --timeout 6", "idle").printed(3);
        signal("STOP", run.pidOf(2));

        assertThat(run.exits(124).err())
                .containsPattern("PEs? 0(-1)?, thread \"main\":")
                .contains("Scenarios.idle", "PE 2 gave no stack")
                .doesNotContain("Reference Handler")
                .endsWith("jshmemrun: the job timed out after 6 s\n");
        assertThat(run.lines()).hasSize(3);
        assertThat(shm).isEmptyDirectory();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void whatAPePrintsAfterItsStackIsKept() throws Exception {
        assertThat(scenario("-np 1 --timeout 4", "save-at-exit").exits(124).lines())
                .containsExactly("saved");
    }

    @Test
    void theStatusHoldsWhenTheLastLineCannotBeWritten() throws Exception {
        start(concat(List.of("/bin/sh", "-c", "\"$@\" 2>/dev/full", "sh"), scenarioCommand("-np 1", "exit", "5")))
                .exits(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2>&1"})
    void aTimeOutFiresWhenNobodyReadsTheOutput(String redirection) throws Exception {
        // The shell holds both ends of the pipe, and reads nothing.
        String script = "mkfifo \"$0\"; exec 3<>\"$0\"; rm \"$0\"; \"$@\" >&3 " + redirection;
        LauncherRun run = start(concat(
                List.of("/bin/sh", "-c", script, shm.resolve("pipe").toString()),
                scenarioCommand("-np 2 --timeout 3", "chatter")));

        String err = run.exits(124).err();
        if (redirection.isEmpty()) {
            assertThat(err).contains("Scenarios.").endsWith("the job timed out after 3 s\n");
        }
        assertThat(shm).isEmptyDirectory();
    }

    @Test
    void aClosedOutputEndsTheJob() throws Exception {
        LauncherRun run =
                start(concat(List.of("/bin/sh", "-c", "\"$@\" | head -1", "sh"), scenarioCommand("-np 2", "chatter")));

        // A JVM that is ended while it boots prints a line of its own first.
        assertThat(run.exits(0).err().lines().toList().getLast())
                .startsWith("jshmemrun: cannot pass on the job's output");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aPausedPeIsWaitedFor() throws Exception {
        LauncherRun run = scenario("-np 2", "hold").printed(2);

        signal("STOP", run.pidOf(1));
        run.process().getOutputStream().close();
        Thread.sleep(Duration.ofSeconds(15));
        signal("CONT", run.pidOf(1));

        assertThat(run.exits(0).err()).isEmpty();
    }
}
