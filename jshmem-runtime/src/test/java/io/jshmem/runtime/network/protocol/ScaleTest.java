package io.jshmem.runtime.network.protocol;

import static io.jshmem.ElementType.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.network.protocol.SimulatedJob.Cost;
import io.jshmem.spi.Memory;
import io.jshmem.spi.TeamCore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs far larger than this machine could time: their results are checked, and their costs counted. */
@Timeout(180)
class ScaleTest {
    private static final long HEAP = 16 << 20;
    private static final long SOURCE = HEAP / 2;
    private static final long DEST = HEAP / 4;

    /** A message's header, with its share of credits, pings and answers. */
    private static final int OVERHEAD = 128;

    /** Heaps of some gigabytes in all take twice as long on a disk's file system. */
    static final class InSharedMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
                throws IOException {
            return Files.createTempDirectory(Path.of("/dev/shm"), "junit");
        }
    }

    @Tag("system")
    @ParameterizedTest
    @CsvSource({"32, 8", "128, 8", "16, 64"})
    void soTheyDoWithUpToAThousandPes(int hosts, int each, @TempDir(factory = InSharedMemory.class) Path folder)
            throws Exception {
        collectivesCostWhatTheirHostsDo(hosts, each, folder);
    }

    /** Prints the counts that docs/architecture.md gives. */
    @ParameterizedTest
    @CsvSource("8, 8")
    void collectivesCostWhatTheirHostsDo(int hosts, int each, @TempDir Path folder) throws Exception {
        int nPes = hosts * each;
        long rounds = Integer.numberOfTrailingZeros(hosts);
        try (SimulatedJob job = blocks(hosts, each, folder)) {
            Cost barrier = count(job, "barrier", pe -> pe.world.sync());
            assertThat(barrier.messages()).isEqualTo(hosts * rounds);
            assertThat(barrier.mostMessages()).isEqualTo(rounds);

            Cost heapCall = count(
                    job,
                    "allocation",
                    pe -> assertThat(pe.heap.allocate(LONG, 1, 8)).isZero());
            Cost sum = count(job, "sum of a long", pe -> on(pe, pe.world, 1).reduce());
            Cost scan = count(job, "scan of a long", pe -> on(pe, pe.world, 1).scan(false, false));
            Cost broadcast =
                    count(job, "broadcast of a long", pe -> on(pe, pe.world, 1).broadcast(nPes - 1));
            for (Cost small : new Cost[] {heapCall, sum, scan, broadcast}) {
                assertThat(small.messages()).isLessThanOrEqualTo(2L * hosts * rounds);
                assertThat(small.mostBytes()).isLessThanOrEqualTo(OVERHEAD * (rounds + 1));
            }

            Cost activeSet = count(
                    job,
                    "first barrier of an active set",
                    pe -> pe.activeSets
                            .get(IntStream.range(0, nPes).toArray(), 0)
                            .sync());
            assertThat(activeSet.messages()).isLessThanOrEqualTo(8L * hosts * rounds);

            Cost split = count(
                    job,
                    "split and destroy",
                    pe -> pe.world.split(IntStream.range(0, nPes).toArray()).destroy());
            assertThat(split.messages()).isLessThanOrEqualTo(8L * hosts * rounds);

            Cost large =
                    count(job, "sum of 64 KiB", pe -> on(pe, pe.world, 8192).reduce());
            assertThat(large.mostBytes()).isLessThanOrEqualTo(2 * (64 << 10) + 8 * OVERHEAD * rounds);

            Cost fcollect =
                    count(job, "fcollect of a long", pe -> on(pe, pe.world, 1).fcollect());
            assertThat(fcollect.mostBytes()).isLessThanOrEqualTo(8L * nPes + 4 * OVERHEAD * rounds);
            assertThat(job.connections()).as("only leaders have connected").isEqualTo(hosts * (2 * rounds - 1) / 2);

            Cost alltoall =
                    count(job, "all-to-all of a long", pe -> on(pe, pe.world, 1).alltoall(1, 1));
            long pairs = (long) hosts * Math.max(hosts, each);
            assertThat(alltoall.messages()).isLessThanOrEqualTo(2 * pairs + 6L * hosts * rounds);
            assertThat(alltoall.bytes())
                    .isLessThanOrEqualTo(8L * nPes * nPes + 16L * nPes * hosts + 4 * OVERHEAD * pairs);
            assertThat((long) job.connections()).isLessThanOrEqualTo(pairs / 2 + hosts * rounds);
            assertThat((long) job.mostPeers()).isLessThanOrEqualTo(2 * rounds + Math.ceilDiv(hosts, each));
            assertThat(job.mostMemory()).isLessThanOrEqualTo(8 << 20);
            IO.println("%d x %d: %d connections, at most %d peers and %d KiB a PE"
                    .formatted(hosts, each, job.connections(), job.mostPeers(), job.mostMemory() >> 10));
        }
    }

    @Test
    @Tag("system")
    void aPeThatTalksToAThousandPeersKeepsToItsBuffers(@TempDir(factory = InSharedMemory.class) Path folder)
            throws Exception {
        int words = 4096;
        long[] values = new long[words];
        Arrays.setAll(values, i -> i + 1);
        try (SimulatedJob job = blocks(128, 8, folder)) {
            job.run(pe -> {
                long[] back = new long[1024 * 16];
                for (int other = 0; other < 1024 && pe.me == 0; other++) {
                    pe.context.put(DEST, values, 0, words * 8L, other, false);
                    for (int i = 0; i < 16; i++) {
                        pe.context.get(DEST + 8L * i, back, (other * 16L + i) * 8, 8, other, false);
                    }
                }
                pe.context.store(SOURCE + 8L * pe.me, 8, pe.me + 1, 0);
                pe.context.quiet();
                pe.world.sync();
                assertThat(Memory.load(pe.memory, DEST + 8L * (words - 1), 8)).isEqualTo(words);
                for (int i = 0; i < back.length && pe.me == 0; i++) {
                    assertThat(back[i]).isEqualTo(i % 16 + 1);
                    assertThat(Memory.load(pe.memory, SOURCE + i / 16 * 8L, 8)).isEqualTo(i / 16 + 1);
                }
            });
            assertThat(job.mostPeers()).isEqualTo(1016);
            assertThat(job.pes.getFirst().engine.bufferBytes()).isLessThanOrEqualTo((4 << 20) + BufferPool.BYTES);
        }
    }

    @Test
    void oneUnequalAllocationAmongManyFailsOnAllAndIsNamed(@TempDir Path folder) throws Exception {
        try (SimulatedJob job = blocks(12, 5, folder)) {
            job.run(pe -> assertThatThrownBy(() -> pe.heap.allocate(LONG, pe.me == 37 ? 9 : 8, 8))
                    .hasMessageContainingAll("PE 0 allocates 8 long", "PE 37 allocates 9 long"));
            job.run(pe -> assertThat(pe.heap.allocate(LONG, 8, 8)).isZero());
        }
    }

    /** Odd seeds scatter the ranks over the hosts. The streams cut and delay the bytes. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void collectivesAreRightOnUnevenHosts(int seed, @TempDir Path folder) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        IntStream drawn = random.ints(random.nextInt(3, 28), 0, 2 + seed % 5);
        int[] hosts = (seed % 2 == 0 ? drawn.sorted() : drawn).toArray();
        try (SimulatedJob job = new SimulatedJob(hosts, HEAP, seed, folder)) {
            job.run(pe -> {
                for (int count : new int[] {1, 70, 600, 9001}) {
                    CheckedCollectives calls = on(pe, pe.world, count);
                    calls.alltoall(1, 1);
                    calls.scan(true, false);
                    calls.broadcast(count % hosts.length);
                    calls.alltoall(2, 3);
                    calls.scan(false, true);
                    calls.reduce();
                    calls.fcollect();
                }
                on(pe, pe.world, 40_001).scan(seed % 4 < 2, seed < 4);
            });
        }
    }

    private static SimulatedJob blocks(int hosts, int each, Path folder) throws Exception {
        int[] places = IntStream.range(0, hosts * each).map(pe -> pe / each).toArray();
        SimulatedJob job = new SimulatedJob(places, HEAP, 1, folder);
        job.network.stopCutting();
        return job;
    }

    private static CheckedCollectives on(SimulatedJob.SimulatedPe pe, TeamCore team, int count) {
        return new CheckedCollectives(pe, team, DEST, SOURCE, count);
    }

    private static Cost count(SimulatedJob job, String what, Consumer<SimulatedJob.SimulatedPe> program)
            throws Exception {
        Cost cost = job.run(program);
        IO.println(job.pes.size() + " PEs, " + what + ": " + cost);
        return cost;
    }
}
