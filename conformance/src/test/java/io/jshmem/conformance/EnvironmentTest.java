package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.ShmemJob;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The variables that OpenSHMEM defines. */
class EnvironmentTest {
    @Test
    void theVersionIsPrintedOnceAndDebugLinesByEachPe() {
        ShmemJob.Result result = job(2).environment("SHMEM_VERSION", "0")
                .environment("SMA_DEBUG", "")
                .environment("SMA_SYMMETRIC_SIZE", "1m")
                .environment("SHMEM_SYMMETRIC_SIZE", "1GiB")
                .run();
        assertThat(result.output()).containsOnlyOnce("OpenSHMEM 1.6");
        assertThat(result.output(1)).isEqualTo("heap " + (1 << 30) + "\n");
        assertThat(result.errorOutput()).contains("PE 0 of 2", "PE 1 of 2");
    }

    @Test
    void infoListsTheVariables() {
        assertThat(Jobs.succeed(job(1).environment("SHMEM_INFO", "1").environment("SMA_SYMMETRIC_SIZE", ".5m")))
                .contains("SHMEM_VERSION", "SHMEM_INFO", "SHMEM_DEBUG", "SHMEM_SYMMETRIC_SIZE", "heap 524288");
    }

    @Test
    void aBadSizeIsRefusedNamingTheVariable(@TempDir Path folder) throws Exception {
        ProcessBuilder java = Jobs.plainJava(PrintHeap.class);
        java.environment().put("SHMEM_SYMMETRIC_SIZE", "1,5G");
        assertThat(Jobs.succeed(java, folder))
                .contains("SHMEM_SYMMETRIC_SIZE", "1,5G")
                .doesNotStartWith("heap 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "-1", "1,5G", "NaN", "1d", "m", "20x"})
    void badSizesAreRefused(String size) {
        assertThatThrownBy(() -> Shmem.run(ShmemConfig.defaults().with("heap.size", size), Jobs::ring))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("heap.size", "'" + size + "'");
    }

    private static ShmemJob job(int nPes) {
        return Jobs.processes(nPes, PrintHeap.class, "transport=shm");
    }

    static final class PrintHeap {
        public static void main(String[] args) {
            try {
                Shmem.run(shmem -> IO.println("heap " + shmem.heap().capacity()));
            } catch (ShmemException refused) {
                IO.println(refused.getMessage());
            }
        }
    }
}
