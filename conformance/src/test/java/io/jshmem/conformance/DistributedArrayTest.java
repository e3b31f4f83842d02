package io.jshmem.conformance;

import io.jshmem.Shmem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** More random arrays than the suite's case has time for, at every small number of PEs. */
class DistributedArrayTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | transport=shm
            2 | check=true
            4 | transport=shm
            6 | check=true
            """)
    void randomArraysAgreeWithASerialModel(int nPes, String settings) {
        run(nPes, settings, 24);
    }

    @Tag("system")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5 | shm.groups=2,3 check=true
            7 | shm.groups=3,1,3
            """)
    void randomArraysAgreeOverTheNetwork(int nPes, String settings) {
        run(nPes, settings, 8);
    }

    private static void run(int nPes, String settings, int arrays) {
        Shmem.runThreads(
                nPes,
                Jobs.config(settings + " heap.size=8m"),
                shmem -> DistributedArrayCases.model(new CasePe(shmem), 100, arrays));
    }
}
