package io.jshmem.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Pending;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import org.junit.jupiter.api.Test;

class StartGetTest {
    @Test
    void underCheckTheCellsArriveOnlyAtTheAwait() throws Exception {
        Shmem.testThreads(2, ShmemConfig.defaults().withHeapSize(1 << 20).with("check", "true"), shmem -> {
            var array = DistributedIntArray.create(shmem, Distribution.of(2));
            array.fill(7);
            int[] cells = new int[2];
            Pending<int[]> get = array.startGet(array.bounds(), cells);
            assertThat(cells).containsOnly(0);
            assertThat(get.await()).containsOnly(7);
        });
    }
}
