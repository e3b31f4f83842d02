package io.jshmem.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import java.io.File;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LargeArrayTest {
    @Test
    void aSumOfManyFloatsKeepsGrowing() throws Exception {
        Shmem.testThreads(1, ShmemConfig.defaults().withHeapSize(80 << 20), shmem -> {
            var ones = DistributedFloatArray.create(shmem, Distribution.of(18_000_000));
            ones.fill(1);
            assertThat(ones.reduce(ReduceOp.SUM)).isEqualTo(18e6f);
        });
    }

    /** One PE holds all cells, so that its own indices pass 2^31 too. */
    @Tag("system")
    @Test
    void moreThan2To31CellsWork() throws Exception {
        long rows = (1 << 16) + 2;
        long columns = 1 << 15;
        assumeTrue(new File("/dev/shm").getUsableSpace() > 10L << 30, "needs 10 GiB in /dev/shm");
        Shmem.testThreads(1, ShmemConfig.defaults().withHeapSize(8300L << 20), shmem -> {
            var array = DistributedIntArray.create(
                    shmem, Distribution.of(rows, columns).ghosts(1).periodic(0));
            Box corner = Box.of(new long[] {rows - 2, columns - 2}, new long[] {rows, columns});
            array.put(corner, new int[] {1, 2, 3, 4});
            array.accumulate(ReduceOp.SUM, corner, new int[] {10, 20, 30, 40});
            array.local().set(0, 5, 7);
            shmem.barrierAll();
            array.updateGhosts();
            assertThat(array.local().get(-1, columns - 1)).isEqualTo(44);
            assertThat(array.local().get(rows, 5)).isEqualTo(7);
            assertThat(array.startGet(corner, new int[4]).await()).containsExactly(11, 22, 33, 44);
            array.fill(1);
            array.put(corner, new int[] {1, 2, 3, 4});
            assertThat(array.reduce(ReduceOp.SUM)).isEqualTo((int) (rows * columns + 6));
        });
    }

    @Test
    void globalIndicesPast2To31HaveTheRightOwners() {
        Partition partition = new Partition(Distribution.of((3L << 31) + 1), 3);
        assertThat(partition.boxOf(2)).hasToString("[4294967297:6442450945]");
        assertThat(partition.ownerOf(new long[] {1L << 32})).isEqualTo(1);
    }
}
