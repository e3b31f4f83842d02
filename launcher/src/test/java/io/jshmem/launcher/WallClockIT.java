package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.SymmetricLongArray;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Steps one process's wall clock with libfaketime, which reads its offset from a file. */
@Tag("system")
class WallClockIT extends Workbench {
    static final class Stepping {
        public static void main(String[] args) {
            Shmem.runThreads(2, ShmemConfig.defaults().withTransport("udp"), shmem -> {
                SymmetricLongArray count = shmem.heap().allocateLongs(1);
                if (shmem.myPe() == 0) {
                    Instant before = Instant.now();
                    Files.move(
                            Files.writeString(Path.of("next"), "+400d"),
                            Path.of("offset"),
                            StandardCopyOption.ATOMIC_MOVE);
                    IO.println(Duration.between(before, Instant.now()).toDays() + " days");
                }
                // Aeron checks its heartbeats once per second.
                for (int round = 0; round < 25; round++) {
                    count.atomicFetchAdd(0, 1, 1 - shmem.myPe());
                    shmem.barrierAll();
                    Thread.sleep(100);
                }
                IO.println("counted " + count.getLocal(0));
            });
        }
    }

    @Test
    void aUdpJobOutlivesAStep() throws Exception {
        Path offset = Files.writeString(folder.resolve("offset"), "+0d");
        String options =
                "-np 1 -J" + NO_C2 + " -x LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1 -x FAKETIME_NO_CACHE=1"
                        + " -x FAKETIME_DONT_FAKE_MONOTONIC=1 -x FAKETIME_FORCE_MONOTONIC_FIX=0 -x FAKETIME_TIMESTAMP_FILE="
                        + offset;
        LauncherRun run = jshmemrun((options + " -cp " + TEST_CLASSES + " " + Stepping.class.getName()).split(" "));
        assertThat(run.exits(0).lines()).containsExactly("400 days", "counted 25", "counted 25");
    }
}
