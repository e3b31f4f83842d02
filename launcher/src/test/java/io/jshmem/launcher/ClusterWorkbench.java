package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests whose commands run on the host alpha of a {@link TestCluster}, and must leave nothing on any host. */
@Tag("system")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterWorkbench extends Workbench {
    TestCluster cluster;
    Path shared;

    abstract void startServices() throws Exception;

    @BeforeAll
    void startCluster(@TempDir Path sharedFolder) throws Exception {
        shared = sharedFolder;
        cluster = new TestCluster(shared);
        startServices();
    }

    @AfterAll
    void stopCluster() throws IOException {
        cluster.close();
    }

    @BeforeEach
    @Override
    void chooseSharedMemoryFolder() {
        environment.clear();
        environment.put("JSHMEM_SHM_DIR", "/dev/shm");
    }

    @AfterEach
    void leavesNothing() throws Exception {
        cluster.awaitClean();
    }

    @Override
    LauncherRun start(List<String> command) throws IOException {
        return super.start(cluster.on("alpha", folder, command));
    }

    static void assertRingOfTwoPlusOne(LauncherRun run) {
        assertThat(run.lines())
                .containsExactlyInAnyOrder(
                        "PE 0 on alpha got 2, shares with 2",
                        "PE 1 on alpha got 0, shares with 2",
                        "PE 2 on beta got 1, shares with 1");
    }
}
