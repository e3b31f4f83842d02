package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.util.List;
import java.util.Map;

/** Made-up figures in the formats that the other suites print. */
final class Samples {
    static final String OSU_PUT = """
            # OSU OpenSHMEM Put Test v5.3
            # Size          Latency (us)
            262144                 10.07
            524288                 20.50
            1048576                41.25
            """;

    static final String OSU_ATOMICS = """
            # OSU OpenSHMEM Atomic Operation Rate Test v7.5
            # Operation              Million ops/s      Latency (us)
            shmem_int_fadd                    4.00              0.25
            shmem_longlong_cswap              2.00              0.50
            shmem_longlong_fetch               inf              0.00
            """;

    static final String OSU_BARRIER = """
            # OSU OpenSHMEM Barrier Latency Test v5.3
            # Avg Latency(us)
                         0.44
            """;

    static final String SHMEMBENCH_TABLE = """
            ===          Benchmark Results             ===
            ==============================================
            Message Size     Latency (us)     Avg MB/s
            8                0.25             30.52
            16               0.00             0.00
            32               2.00             15.26
            """;

    static final String SHMEMBENCH_PUT = shmembench("shmem_putmem", "bw", 2, SHMEMBENCH_TABLE);

    /** A run of jshmem with every field that its CSV holds. */
    static final Results RUN = new Results(
            "jshmem 0.2.0",
            2,
            "shm",
            Map.of(),
            List.of(
                    ResultRow.of("remote", "shmem_put", "", "latency", 8, 9.25).withNote("=1+1"),
                    ResultRow.of("remote", "shmem_iput", "long", "latency", 8192, 250.5)
                            .withStride(2)
                            .withSamples(4, 500)
                            .withSpread(240.0, 300.0, 400, List.of())
                            .withInterval(245, 260)
                            .withFigure("hop_ns", 61.5)
                            .withFigure("allocated_bytes", 1e-4)),
            List.of(),
            null);

    private Samples() {}

    static String osu(String test, String columns, String row) {
        return "# OSU OpenSHMEM " + test + " Test v7.5\n# Size   " + columns + "\n" + row + "\n";
    }

    static String shmembench(String benchmark, String type, int pes, String results) {
        return """
                ==============================================
                ===          Test Information              ===
                ==============================================
                  OpenSHMEM Name:         Some SHMEM
                  OpenSHMEM Version:      1.5

                  Number of PEs:          %d
                  Benchmark:              %s
                  Benchmark Type:         %s
                  Min Msg Size (bytes):   8
                  Max Msg Size (bytes):   32
                  Ntimes:                 10

                ==============================================
                %s""".formatted(pes, benchmark, type, results);
    }
}
