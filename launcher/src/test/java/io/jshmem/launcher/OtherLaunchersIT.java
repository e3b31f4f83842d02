package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JVMs that jshmemrun did not start, so that nobody cleans up after them. */
@Tag("system")
class OtherLaunchersIT extends Workbench {
    @Test
    void theNextJobRemovesAKilledJobsFilesAndNoLiveOnes() throws Exception {
        environment.put("JSHMEM_TRANSPORT", "net");
        LauncherRun live = start(plainJava("threads")).printed(2);
        List<String> ofLive = List.of(shm.toFile().list());
        LauncherRun killed = start(plainJava("threads")).printed(2);
        killed.process().destroyForcibly().waitFor();
        assertThat(shm.toFile().list()).hasSize(2 * ofLive.size());

        start(plainJava("ring")).exits(0);

        assertThat(shm.toFile().list()).isNotEmpty().containsExactlyInAnyOrderElementsOf(ofLive);
        live.exits(0);
        assertThat(shm).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"throw", "throw-and-linger"})
    void aThrowInARendezvousJobEndsTheOtherPe(String how) throws Exception {
        LauncherRun thrower = startPe1(how);
        environment.put("JSHMEM_PE", "0");

        LauncherRun waiter = start(plainJava("throw")).exits(1);

        assertThat(waiter.err()).contains("PE 1", "out of luck");
        LauncherRun.await(() -> thrower.err().contains("out of luck"));
    }

    /** The limit is below the 30 s for which a PE waits for the hub's farewell. */
    @Test
    @Timeout(25)
    void aGlobalExitEndsAPeThatFinalizesAtItsExit() throws Exception {
        LauncherRun finished = startPe1("old-global-exit");
        environment.put("JSHMEM_PE", "0");

        start(plainJava("old-global-exit")).exits(7);

        finished.process().waitFor();
        assertThat(shm).isEmptyDirectory();
    }

    @Test
    void printedOptionsStartTheProgramAsTheLauncherWould() throws Exception {
        String awkward = "a \"b\" \\n # c\nd";
        Files.writeString(
                folder.resolve("job.options"),
                scenario("--print-options", "echo", "flag:UseCountedLoopSafepoints", awkward)
                        .exits(0)
                        .out());
        LauncherRun launched = scenario("-np 1", "echo", "flag:UseCountedLoopSafepoints", awkward)
                .exits(0);

        LauncherRun plain =
                start(List.of(plainJava("echo").getFirst(), "@job.options")).exits(0);

        assertThat(plain.out()).isEqualTo(launched.out()).contains("true");
    }

    private LauncherRun startPe1(String scenario) throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            environment.put("JSHMEM_RENDEZVOUS", "127.0.0.1:" + free.getLocalPort());
        }
        environment.putAll(
                Map.of("JSHMEM_SECRET", "a secret for this test only", "JSHMEM_NPES", "2", "JSHMEM_PE", "1"));
        return start(plainJava(scenario));
    }
}
