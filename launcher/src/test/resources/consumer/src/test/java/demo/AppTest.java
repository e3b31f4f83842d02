package demo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import org.junit.jupiter.api.Test;

class AppTest {
    @Test
    void runsPesAsThreads() {
        Shmem.runThreads(3, shmem -> assertEquals(6, App.sum(shmem)));
    }

    @Test
    void runsPesAsProcesses() {
        assertEquals("sum 3\nsum 3\n", ShmemJob.of(2, App.class).run().output());
    }
}
