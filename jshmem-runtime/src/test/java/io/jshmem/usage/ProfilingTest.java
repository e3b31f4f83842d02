package io.jshmem.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilingTest {
    private static final int N_PES = 4;
    private static final long SEED = 30;

    /** Runs several jobs of threads in one JVM. Each report follows a line that names its job. */
    public static final class Programs {
        private Programs() {}

        public static void main(String[] args) {
            ShmemConfig stats = ShmemConfig.defaults().with("stats", "true");
            int[] faulty = faultyPes();
            System.err.println("== even");
            Shmem.runThreads(N_PES, stats, shmem -> steps(shmem, -1, -1));
            System.err.println("== planted");
            Shmem.runThreads(N_PES, stats, shmem -> steps(shmem, faulty[0], faulty[1]));
            System.err.println("== chatty");
            Shmem.runThreads(N_PES, stats.withTransport("tcp"), shmem -> chatty(shmem, faulty[2]));
            System.err.println("== counts");
            Shmem.runThreads(2, stats, Programs::everyKind);
            System.err.println("== lossy");
            Shmem.runThreads(2, stats.withTransport("udp").with("udp.loss", "0.05"), shmem -> {
                SymmetricLongArray data = shmem.heap().allocateLongs(100);
                for (int i = 0; i < 300 && shmem.myPe() == 0; i++) {
                    data.put(0, new long[100], 0, 100, 1);
                    data.get(0, 1);
                }
            });
        }

        private static void steps(Shmem shmem, int slowPe, int hotPe) throws InterruptedException {
            try (var items = LongAggregator.create(shmem.world(), (_, _) -> {})) {
                for (int step = 0; step < 4; step++) {
                    try (var _ = shmem.region("solve")) {
                        Thread.sleep(shmem.myPe() == slowPe ? 120 : 5);
                    }
                    shmem.barrierAll();
                    for (int i = 0; i < 4000; i++) {
                        items.push(i, hotPe >= 0 ? hotPe : i % N_PES);
                    }
                    items.drain();
                }
            }
        }

        private static void chatty(Shmem shmem, int chattyPe) {
            SymmetricLongArray data = shmem.heap().allocateLongs(1);
            for (int i = 0; i < 3000 && shmem.myPe() == chattyPe; i++) {
                data.get(0, (chattyPe + 1 + i % (N_PES - 1)) % N_PES);
            }
        }

        private static void everyKind(Shmem shmem) throws InterruptedException {
            SymmetricLongArray data = shmem.heap().allocateLongs(100);
            SymmetricLock lock = shmem.heap().allocateLock();
            try (var items = LongAggregator.create(shmem.world(), (_, _) -> {});
                    var calls = Rpc.create(shmem.world(), Codec.LONG, Codec.INT, Long::intValue);
                    var messenger = Messenger.create(shmem)) {
                if (shmem.myPe() == 1) {
                    Thread.ofVirtual()
                            .start(() -> repeat(100, () -> data.put(0, 1, 0)))
                            .join();
                    repeat(200, () -> data.put(0, 1, 0));
                    repeat(40, () -> data.get(0, new long[100], 0, 100, 0));
                    repeat(50, () -> data.putStrided(0, 2, new long[2], 0, 1, 2, 0));
                    repeat(60, () -> data.accumulate(ReduceOp.SUM, 0, new long[2], 0, 2, 0));
                    repeat(100_000, () -> items.push(1, 0));
                    repeat(70, () -> messenger.send(Payload.of(new long[1]), 0, 0));
                    repeat(80, () -> calls.call(1L, 0).await());
                    assertThat(lock.tryLock()).isTrue();
                    lock.unlock();
                } else {
                    repeat(70, () -> messenger.receive(Payload.of(new long[1]), 0, 1));
                }
                calls.drain();
                items.drain();
            }
        }

        private static void repeat(int times, Runnable call) {
            for (int i = 0; i < times; i++) {
                call.run();
            }
        }
    }

    /** Returns the slow PE, the hot one and the chatty one. */
    private static int[] faultyPes() {
        return new Random(SEED).ints(3, 0, N_PES).toArray();
    }

    @Test
    void statsNameThePlantedFaultsAndCountWhatTheProgramCalled() {
        ShmemJob.Result result = ShmemJob.of(1, Programs.class)
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .timeout(Duration.ofSeconds(100))
                .run();
        assertThat(result.status()).as(result.errorOutput()).isZero();
        String[] reports = result.errorOutput().split("== \\w+\n");
        int[] faulty = faultyPes();

        assertThat(reports[1]).contains("\nNo findings").doesNotContain("imbalance:", "hot spot:", "small calls:");
        assertThat(reports[2].replace("\n  ", " "))
                .containsPattern("\nimbalance: PE " + faulty[0] + " .* region \"solve\"")
                .contains("\nhot spot: PE " + faulty[1] + " ")
                .containsPattern("\n\"solve\" +16 .* on PE " + faulty[0] + "\n");
        assertThat(reports[3].replace("\n  ", " "))
                .containsPattern("\nsmall calls: PE " + faulty[2] + " .* ProfilingTest.java:\\d+ in chatty")
                .doesNotContain("hot spot:");
        assertThat(reports[4].replaceAll(" +", " "))
                .contains("\nput 300 0 2.40 kB ", "\nget 40 0 32.0 kB ", "\npatch or strided put 50 0 800 B ")
                .contains("\naccumulate 60 0 960 B ", "\npush 100,000 0 800 kB ", "\nsend 70 0 560 B ")
                .contains("\nremote call 80 0 640 B ", "\nreply to a call 80 0 320 B ")
                .contains("\nPE 1 -> PE 0, push 100,000 800 kB\n", "\nPE 0 -> PE 1, get 40 32.0 kB\n")
                .contains("\nlock 1 ", "\nunlock 1 ")
                .doesNotContain("\natomic", "\nsignal");
        assertThat(reports[5])
                .containsPattern("Network: [1-9][\\d,]* retransmissions")
                .containsPattern("PE 0: 2\\d{5} by UDP, 0 by TCP");
    }

    @Test
    void aTraceFileThatCannotBeCreatedFailsInit(@TempDir Path folder) {
        ShmemConfig config = ShmemConfig.defaults()
                .with("trace", folder.resolve("missing/t.json").toString());

        assertThatThrownBy(() -> Shmem.runThreads(2, config, _ -> {}))
                .hasMessageContaining("cannot write the trace to " + folder);
    }

    @Test
    void unequalAllocationsAdviseTheLargest() {
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> shmem.heap().allocateLongs(1 + shmem.myPe())))
                .hasMessageContaining("allocate the largest");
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
                    try (var _ = shmem.region("level " + level)) {
                        shmem.barrierAll();
                    }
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
        assertThat(named(events, "Region"))
                .extracting(event -> event.getString("name"))
                .containsExactly("level 1", "level 1");
        assertThat(named(events, "Wait")).anySatisfy(event -> {
            assertThat(event.getInt("pe")).isOne();
            assertThat(event.getString("operation")).isEqualTo("sync");
            assertThat(event.getString("site")).contains("barrierAll", "ProfilingTest.java:");
            assertThat(topFrames(event)).contains(ProfilingTest.class.getName());
        });
    }

    @Test
    void aWaitForTheNetworkNamesItsTarget(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("io.jshmem.Wait").withoutThreshold();
            recording.start();
            Shmem.runThreads(2, ShmemConfig.defaults().withTransport("tcp"), shmem -> {
                SymmetricLongArray data = shmem.heap().allocateLongs(1);
                for (int i = 0; i < 20; i++) {
                    data.get(0, 1);
                }
            });
            recording.dump(file);
        }

        assertThat(named(RecordingFile.readAllEvents(file), "Wait"))
                .filteredOn(event -> event.getString("operation").equals("get"))
                .isNotEmpty()
                .allSatisfy(event -> {
                    assertThat(event.getInt("target")).isOne();
                    assertThat(event.getBoolean("network")).isTrue();
                    assertThat(topFrames(event)).contains(ProfilingTest.class.getName());
                });
    }

    private static Stream<String> topFrames(RecordedEvent event) {
        return event.getStackTrace().getFrames().stream()
                .limit(6)
                .map(frame -> frame.getMethod().getType().getName());
    }

    private static List<RecordedEvent> named(List<RecordedEvent> events, String name) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("io.jshmem." + name))
                .toList();
    }
}
