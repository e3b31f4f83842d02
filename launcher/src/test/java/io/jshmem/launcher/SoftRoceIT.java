package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The provider {@code verbs}, on a Soft-RoCE card in an emulated guest. */
@Tag("system")
class SoftRoceIT extends Workbench {
    private static final Path SCRIPTS = ROOT.resolve("launcher/src/test/resources/guest");

    @Test
    @Timeout(620)
    void sleepersWakeCasesPassAndAKilledPeerEndsTheJob() throws Exception {
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        LauncherRun guest = start(
                SCRIPTS.resolve("run.sh").toString(),
                "600",
                "bash",
                SCRIPTS.resolve("checks.sh").toString(),
                ROOT.toString());

        assertThat(guest.exits(0).out())
                .contains(
                        "ulimit -l is 4096, too little locked memory for libfabric's provider verbs on rxe0",
                        "a sleeper on verbs got 50003 bytes",
                        "cases passed on 3 PEs over fabric",
                        "the survivor's status is 1")
                .containsPattern("jshmem.*PE 1");
    }
}
