package io.jshmem.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rare but legal uses, and the limits. */
class EdgesTest {
    private static final ShmemConfig SMALL = ShmemConfig.defaults().withHeapSize(1 << 20);

    /** Leaves finalize to the JVM's exit. */
    public static final class OldStyle {
        private OldStyle() {}

        public static void main(String[] args) {
            Shmem shmem = Shmem.startPes();
            IO.println(List.of(ProcessHandle.current().info().arguments().orElseThrow()));
            if (args.length > 0) {
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    shmem.globalExit(7);
                }
                shmem.barrierAll();
            }
        }
    }

    @Test
    void startPesFinalizesOverUdpWithLinksStillToOpen() {
        ShmemConfig config = SMALL.withTransport("udp").with("secret", "not for the process list");
        ShmemJob.Result result = ShmemJob.of(2, OldStyle.class)
                .config(config)
                .timeout(Duration.ofSeconds(60))
                .run();
        assertThat(result.status()).as(result.errorOutput()).isZero();
        assertThat(result.output()).contains("-Djshmem.transport=udp").doesNotContain("not for the process list");
    }

    @Test
    void startPesLetsAGlobalExitThrough() {
        ShmemJob.Result result = ShmemJob.of(2, OldStyle.class)
                .args("exit")
                .timeout(Duration.ofSeconds(20))
                .run();
        assertThat(result.status()).as(result.errorOutput()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "udp"})
    void blocksOfLengthZeroMoveNothing(String transport) {
        Shmem.runThreads(2, SMALL.withTransport(transport), shmem -> {
            SymmetricLongArray array = shmem.heap().allocateLongs(2);
            int other = 1 - shmem.myPe();
            array.putBlockStrided(0, 4, new long[0], 0, 4, 0, 3, other);
            array.getBlockStrided(0, 4, new long[0], 0, 4, 0, 3, other);
            array.putBlockStrided(0, 4, MemorySegment.ofArray(new long[0]), 0, 4, 0, 3, other);
            array.getBlockStrided(0, 4, MemorySegment.ofArray(new long[0]), 0, 4, 0, 3, other);
            shmem.barrierAll();
            assertThat(array.toArray()).containsOnly(0);
        });
    }

    @Test
    void aScalarScanMayBeTheFirstOnRanksThatAlternateBetweenHosts() {
        Shmem.runThreads(4, SMALL.with("shm.groups", "2,2"), shmem -> {
            var team = shmem.world().split(0, shmem.myPe() % 2);
            assertThat(team.inclusiveScan(ReduceOp.SUM, 1L)).isEqualTo(team.myPe() + 1);
        });
    }

    @Test
    void aThreadPeCannotInitAgain() {
        Shmem.runThreads(2, SMALL, shmem -> {
            shmem.close();
            assertThat(Shmem.isInitialized()).isFalse();
            assertThatThrownBy(Shmem::init)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("runThreads");
        });
    }

    @Test
    void theLargestThreadJobRuns() {
        Shmem.runThreads(
                128,
                SMALL,
                shmem -> assertThat(shmem.world().reduce(ReduceOp.SUM, 1L)).isEqualTo(128));
    }
}
