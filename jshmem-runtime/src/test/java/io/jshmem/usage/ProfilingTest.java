package io.jshmem.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLongArray;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilingTest {
    /** PE 0 talks to PE 1, which first keeps it waiting. */
    public static final class Talker {
        private Talker() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongArray data = shmem.heap().allocateLongs(100);
                for (int i = 0; i < 300 && shmem.myPe() == 0; i++) {
                    data.put(0, new long[100], 0, 100, 1);
                    data.get(0, 1);
                    data.atomicInc(0, 1);
                }
                shmem.barrierAll();
                Thread.sleep(shmem.myPe() * 300L);
                shmem.barrierAll();
            });
        }
    }

    @Test
    void statsCountCallsBytesWaitingAndRetransmissions() {
        ShmemConfig config = ShmemConfig.defaults()
                .with("stats", "true")
                .withTransport("udp")
                .with("udp.loss", "0.05");
        ShmemJob.Result result = ShmemJob.of(2, Talker.class)
                .config(config)
                .timeout(Duration.ofSeconds(60))
                .run();
        assertThat(result.status()).as(result.errorOutput()).isZero();
        assertThat(result.errorOutput())
                .containsPattern("0 +300 +240000 +300 +2400 +300 +3 +0 +[1-9]\\d{2,}\\.\\d+ +[1-9]\\d*\n")
                .contains("PE 0 -> PE 1 (900, 244800)", "PE 1 -> nobody")
                .containsPattern("PE 0: 2\\d{5} by UDP, 0 by TCP");
    }

    @Test
    void flightRecorderSeesWhatPcontrolAllows(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            Shmem.runThreads(2, shmem -> {
                SymmetricLongArray data = shmem.heap().allocateLongs(20_000);
                for (int level : new int[] {0, 1}) {
                    shmem.pcontrol(level);
                    if (shmem.myPe() == 0) {
                        data.put(0, new long[20_000], 0, 10_000 + level, 1);
                        data.put(0, new long[8], 0, 8, 1);
                        Thread.sleep(100);
                    }
                    shmem.barrierAll();
                    shmem.world().reduce(ReduceOp.SUM, data.slice(0, 2 + level), data.slice(0, 2 + level));
                }
            });
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertThat(named(events, "Transfer"))
                .extracting(
                        event -> event.getInt("pe"), event -> event.getInt("target"), event -> event.getLong("bytes"))
                .containsExactly(tuple(0, 1, 80_008L));
        assertThat(named(events, "Collective"))
                .filteredOn(event -> event.getString("operation").equals("reduce"))
                .extracting(event -> event.getLong("bytes"))
                .containsExactly(24L, 24L);
        assertThat(named(events, "Wait")).anyMatch(event -> event.getInt("pe") == 1);
    }

    private static List<RecordedEvent> named(List<RecordedEvent> events, String name) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("io.jshmem." + name))
                .toList();
    }
}
