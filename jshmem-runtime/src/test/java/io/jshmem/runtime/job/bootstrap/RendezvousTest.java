package io.jshmem.runtime.job.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.JobAbortedException;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RendezvousTest implements Bootstrap.Listener {
    private final Map<String, String> shared = new HashMap<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @BeforeEach
    void chooseAddress() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            shared.put("rendezvous", "127.0.0.1:" + free.getLocalPort());
        }
        shared.put("secret", "sixteen characters");
    }

    private Bootstrap open(int pe, int nPes) {
        Map<String, String> own = new HashMap<>(shared);
        own.putAll(Map.of("pe", "" + pe, "npes", "" + nPes));
        return BootstrapSelector.open(Settings.load(own), this);
    }

    private static void onEachPe(int nPes, IntConsumer body) {
        CompletableFuture.allOf(IntStream.range(0, nPes)
                        .mapToObj(pe -> CompletableFuture.runAsync(() -> body.accept(pe), Thread::startVirtualThread))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Test
    void pesMeetAgainAndAgainAtOneAddressAndLeaveNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Set<String> jobIds = ConcurrentHashMap.newKeySet();
        onEachPe(3, pe -> {
            for (int round = 0; round < 10; round++) {
                try (Bootstrap job = open(pe, 3)) {
                    jobIds.add(job.identity().jobId());
                    assertThat(job.exchange(new byte[pe])).containsExactly(new byte[0], new byte[1], new byte[2]);
                }
            }
        });

        assertThat(jobIds).hasSize(10);
        assertThat(heard).isEmpty();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread ->
                        !before.contains(thread) && thread.getName().matches("jshmem.*|.*Event(Executor|Loop).*"));
    }

    @Test
    void anInterruptHarmsNothingAndIsKept() {
        onEachPe(2, pe -> {
            Thread.currentThread().interrupt();
            try (Bootstrap job = open(pe, 2)) {
                assertThat(job.exchange(new byte[1])).hasSize(2);
            }
            assertThat(Thread.interrupted()).isTrue();
        });
        assertThat(heard).isEmpty();
    }

    @Test
    void theSecretMayComeFromAFile(@TempDir Path folder) throws IOException {
        shared.put(
                "secret.file",
                Files.writeString(folder.resolve("secret"), shared.remove("secret") + "\r\n")
                        .toString());
        onEachPe(2, pe -> {
            try (Bootstrap job = open(pe, 2)) {
                assertThat(job.exchange(job.secret()))
                        .allSatisfy(other -> assertThat(other).isEqualTo(job.secret()));
            }
        });
    }

    @Test
    void aFailureReachesTheOthersWithItsCause() {
        onEachPe(2, pe -> {
            try (Bootstrap job = open(pe, 2)) {
                if (pe == 1) {
                    job.abort("out of luck");
                } else {
                    assertThatThrownBy(() -> job.exchange(new byte[0]))
                            .isInstanceOf(JobAbortedException.class)
                            .hasMessage("PE 1 on 127.0.0.1 failed: out of luck");
                }
            }
        });
    }

    @Test
    void aGlobalExitOfAnEmbeddedJobOnlyTellsTheListeners() {
        onEachPe(2, pe -> {
            try (Bootstrap job = open(pe, 2)) {
                if (pe == 0) {
                    job.globalExit(7);
                }
                assertThatThrownBy(() -> job.exchange(new byte[0])).hasMessageContaining("globalExit(7)");
            }
        });
        assertThat(heard).containsExactly("PE 0 exits with 7", "PE 0 exits with 7");
    }

    @Test
    void pesThatCountDifferentlyAreTold() {
        onEachPe(
                2,
                pe -> assertThatThrownBy(() -> open(pe, 2 + pe))
                        .hasMessageContaining("counts 3 PEs in the job, but PE 0 counts 2"));
    }

    @Test
    void namesThePesThatNeverCame() {
        shared.put("control.timeout", "2");

        assertThatThrownBy(() -> open(0, 3)).hasMessageContainingAll("2 of 3 PEs did not come", "[1, 2]");
    }

    @Test
    void namesTheAddressWhenPe0NeverListens() {
        shared.put("control.timeout", "0.2");

        assertThatThrownBy(() -> open(1, 2)).hasMessageContainingAll("PE 1 cannot join PE 0", shared.get("rendezvous"));
    }

    @Test
    void needsASecretAndAnAddress() {
        shared.put("secret", "short");
        assertThatThrownBy(() -> open(0, 2)).hasMessageContainingAll("5 characters", "JSHMEM_SECRET");
        shared.remove("rendezvous");
        assertThatThrownBy(() -> open(0, 2)).hasMessageContaining("set JSHMEM_RENDEZVOUS");
    }

    @Override
    public void onAbort(String reason) {
        heard.add(reason);
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        heard.add("PE " + pe + " exits with " + status);
    }
}
