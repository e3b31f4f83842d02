package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.HeapFullException;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricHeap;
import io.jshmem.Team;
import io.jshmem.aggregate.LongAggregator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The heap's size: as asked for, beyond 2 GiB, and where shared memory is scarce. */
class HeapSizeTest {
    private static final long PAGE = 4096;

    @ParameterizedTest
    @CsvSource({"4096, 4096", "0.1k, 103", "3.1M, 3250586", ".5m, 524288", "20kk, 20480", "20MB, 20971520"})
    void theWholeHeapCanBeAllocatedAndNoMore(String size, long atLeast) {
        Shmem.runThreads(2, ShmemConfig.defaults().with("heap.size", size), shmem -> {
            SymmetricHeap heap = shmem.heap();
            assertThat(heap.capacity()).isBetween(atLeast, atLeast + PAGE);
            SymmetricByteArray all = heap.allocateBytes(heap.capacity());
            all.put(all.length() - 1, (byte) 7, 1 - shmem.myPe());
            assertThatThrownBy(() -> heap.allocateBytes(1))
                    .isInstanceOf(HeapFullException.class)
                    .hasMessageContaining("SHMEM_SYMMETRIC_SIZE");
            Team team = shmem.world().split(0, 0);
            assertThat(team.reduce(ReduceOp.SUM, all.getLocal(all.length() - 1)))
                    .as("teams need no heap")
                    .isEqualTo(14);
        });
    }

    @Test
    void aHeapOfNothingStillRunsAJob() {
        Shmem.runThreads(
                2,
                ShmemConfig.defaults().withHeapSize(0),
                shmem -> assertThat(shmem.world().reduce(ReduceOp.SUM, 1)).isEqualTo(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"999T", "99999999999999999999999"})
    void aHeapThatCannotFitIsRefusedAtInit(String size) {
        assertThatThrownBy(() -> Shmem.runThreads(2, ShmemConfig.defaults().with("heap.size", size), Jobs::ring))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("need", "free", "heap.size=" + size);
    }

    @Tag("system")
    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=udp"})
    void oneTransferMovesMoreThan2GiB(String settings) {
        assertThat(Jobs.succeed(Jobs.processes(2, Huge.class, settings + " heap.size=2.1g"))
                        .lines())
                .containsExactly("ok", "ok");
    }

    /** The mount is in a namespace of its own, and ends with the process. */
    @Tag("system")
    @Test
    void aSmallSharedMemoryFolderGivesErrorsAndNeverACrash(@TempDir Path folder) throws Exception {
        Path small = Files.createDirectory(folder.resolve("small"));
        ProcessBuilder java = Jobs.plainJava(Cramped.class, small.toString());
        java.command().add(1, "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
        java.command()
                .addAll(
                        0,
                        List.of(
                                "unshare",
                                "--mount",
                                "sh",
                                "-c",
                                "mount -t tmpfs -o size=64m tmpfs \"$0\" && exec \"$@\"",
                                small.toString()));
        assertThat(Jobs.succeed(java, folder)).isEqualTo("ok\n");
    }

    static final class Huge {
        private static final long LENGTH = (1L << 31) + 4099;
        private static final long[] PROBES = {0, 1L << 30, Integer.MAX_VALUE, 1L << 31, LENGTH - 1};

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricByteArray array = shmem.heap().allocateBytes(LENGTH);
                Jobs.ring(shmem);
                Expect.refused(IllegalArgumentException.class, array::toArray, "slice");
                Expect.refused(IllegalArgumentException.class, array::asBuffer, "slice");
                check(shmem, array, 1, 0, () -> array.put(0, array, 0, LENGTH, 1), () -> {});
                check(shmem, array, 2, 1, () -> array.get(0, array.localSegment(), 1), () -> {});
                Runnable broadcast = () -> shmem.world().broadcast(array, array, 0);
                check(shmem, array, 3, 0, broadcast, broadcast);
                array.local().add(Integer.MAX_VALUE, (byte) 1);
                Expect.equal(33, array.getLocal(Integer.MAX_VALUE), "the byte at the highest int index");
                IO.println("ok");
            });
        }

        /** Marks the sender's copy, moves it, and finds the marks on both PEs. */
        private static void check(
                Shmem shmem, SymmetricByteArray array, int step, int sender, Runnable onPe0, Runnable onPe1) {
            for (int i = 0; i < PROBES.length && shmem.myPe() == sender; i++) {
                array.setLocal(PROBES[i], (byte) (10 * step + i));
            }
            shmem.barrierAll();
            (shmem.myPe() == 0 ? onPe0 : onPe1).run();
            shmem.barrierAll();
            for (int i = 0; i < PROBES.length; i++) {
                Expect.equal(10L * step + i, array.getLocal(PROBES[i]), "byte " + PROBES[i] + " in step " + step);
            }
        }
    }

    static final class Cramped {
        public static void main(String[] args) throws IOException {
            Path folder = Path.of(args[0]);
            ShmemConfig config = ShmemConfig.defaults().with("shm.dir", args[0]);
            assertThatThrownBy(() -> Shmem.runThreads(2, config.with("heap.size", "40m"), Jobs::ring))
                    .hasMessageContainingAll("heap.size=40m", "" + (64 << 20), args[0])
                    .hasMessageFindingMatch("need 8\\d{7} bytes");
            Shmem.runThreads(3, config, shmem -> {
                assertThat(shmem.heap().capacity()).isBetween(4L << 20, (64L << 20) / 3);
                shmem.heap()
                        .allocateBytes(shmem.heap().available())
                        .localSegment()
                        .fill((byte) 1);
            });
            Shmem.runThreads(3, config, Cramped::fillWithTeams);
            // The network's buffers are in the same folder, and grow with the peers.
            Shmem.runThreads(2, config.withTransport("udp"), Jobs::ring);
            assertThatThrownBy(() ->
                            Shmem.runThreads(3, config.withTransport("udp").with("udp.term", "2m"), Jobs::ring))
                    .hasMessageContainingAll("shm.dir", "network buffers", "--transport auto or tcp");
            // Another program takes the space after init.
            Shmem.runThreads(2, config.with("heap.size", "30m"), shmem -> {
                if (shmem.myPe() == 0) {
                    Files.write(folder.resolve("hog"), new byte[34 << 20]);
                }
                shmem.barrierAll();
                Expect.refused(HeapFullException.class, () -> shmem.heap().allocateBytes(20 << 20), "shm.dir");
                shmem.heap().allocateBytes(1 << 20).localSegment().fill((byte) 1);
            });
            Files.delete(folder.resolve("hog"));
            assertThat(folder.toFile().getUsableSpace()).isEqualTo(64 << 20);
            IO.println("ok");
        }

        /** Teams end with an exception on every PE, and churn would end the same way if a destroyed team leaked. */
        private static void fillWithTeams(Shmem shmem) {
            Suite.run(shmem, Suite.select(List.of("team.churn")), line -> {});
            List<Team> teams = new ArrayList<>();
            Expect.refused(
                    HeapFullException.class,
                    () -> Stream.generate(() -> shmem.world().split(0, 0)).forEach(teams::add));
            assertThat(shmem.world().reduce(ReduceOp.MIN, teams.size()))
                    .isEqualTo(teams.size())
                    .isGreaterThan(256);
            Runnable aggregate =
                    () -> LongAggregator.create(shmem.world(), (_, _) -> {}).close();
            Expect.refused(HeapFullException.class, aggregate, "no memory for messages");
            teams.forEach(Team::destroy);
            aggregate.run();
            assertThat(shmem.world().split(0, 0).reduce(ReduceOp.SUM, 1)).isEqualTo(3);
        }
    }
}
