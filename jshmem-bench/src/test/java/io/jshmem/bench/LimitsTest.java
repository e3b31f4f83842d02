package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.result.ResultRow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
    /** 1,049 MB/s, and 20 us. */
    private static final List<ResultRow> ROWS = List.of(
            ResultRow.of("remote", "shmem_put", "long", "bw", 1 << 20, 1e6),
            ResultRow.of("remote", "shmem_put", "long", "latency", 8, 2e4));

    @TempDir
    Path directory;

    private List<String> missed(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("limits"), text);
        return new BenchRequest(BenchmarkCatalog.categories(), "--bench", "put", "--limits", file.toString())
                .readLimits()
                .missed(ROWS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            put:bw 1m >= 1000 MB/s              | 0
            put:bw 1m >= 1100 MB/s              | 1
            SHMEM_PUT:BW 1 MiB at least 1,100 mb/s | 1
            put 1m>=8Gbit/s                     | 0
            put:bw 1m >= 8 Gb/s                 | 0
            put:bw 1m >= 8 GB/s                 | 1
            put:latency <= 20.5 us              | 0
            put at most 0.01 ms                 | 2
            put:latency >= 60000 calls/s        | 1
            put:rate <= 1 s                     | 1
            """)
    void aLimitHoldsForEveryRowThatItNamesAndMustNameOne(String line, int misses) throws IOException {
        assertThat(missed(line)).hasSize(misses);
    }

    @Test
    void aDamagedFileIsReadOrRefusedInOurOwnWords() throws IOException {
        List<Benchmark> chosen = new BenchRequest(BenchmarkCatalog.categories(), "--bench", "put").benchmarks();
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 300); round++) {
            String text = Mutations.of("# Ours\nput:bw 1.5m >= 1,100.5 MB/s\nshmem_put at most 20 us # note\n", random);
            Path file = Files.write(directory.resolve("limits"), text.getBytes(StandardCharsets.UTF_8));
            try {
                Limits.read(file, chosen).missed(ROWS);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage())
                        .as(text)
                        .matches(".*limits(:\\d+: (not a limit|.* is not (a size|among))| has no limit| is over).*")
                        .hasSizeLessThan(500);
            }
        }
    }

    @Test
    void aFileAsTypedReadsLikeTheCleanOne() throws IOException {
        assertThat(missed("\uFEFF# Our cluster\r\n\r\n\tput:bw\t1m\t>=\t1100\tMB/s  # the contract\r\n"))
                .singleElement()
                .asString()
                .endsWith("limits:3: shmem_put bw 1 MiB has 1049 MB/s, but must have at least 1100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Acceptance limits       | limits:1: not a limit
            put >= 1,5 GB/s         | limits:1: not a limit
            put <= 0,500 us         | limits:1: not a limit
            put >= 1100             | limits:1: not a limit
            put 1q >= 1100 MB/s     | limits:1: '1q' is not a size
            get >= 1100 MB/s        | get is not among the chosen
            ''                      | has no limit
            """)
    void aWrongFileIsRefusedWithItsLine(String text, String cause) {
        assertThatThrownBy(() -> missed(text)).hasMessageContaining(cause);
    }
}
