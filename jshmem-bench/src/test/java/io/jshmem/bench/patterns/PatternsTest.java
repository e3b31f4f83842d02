package io.jshmem.bench.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.harness.Findings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PatternsTest {
    @Test
    void farNeighboursAreSpreadEvenlyAroundTheJob() {
        assertThat(ExchangePattern.FAR8.destinations(0, 65)).containsExactly(5, 13, 21, 29, 37, 45, 53, 61);
        assertThat(ExchangePattern.FAR8.destinations(8, 9)).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void everyArrayRowGivesRightResults(@TempDir Path directory) {
        Findings found = Findings.of(3, Findings.SMALL_HEAP, Findings.sizes(2000, 2000), harness -> {
            DistributedArrayBenchmarks category =
                    CommandLine.populateCommand(new DistributedArrayBenchmarks(), "--file-dir", directory.toString());
            category.benchmarks().forEach(benchmark -> harness.run(category.name(), benchmark));
        });
        assertThat(found.skipped()).isEmpty();
        assertThat(found.rows()).hasSize(24).allMatch(row -> row.meanNs() > 0);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theFlushFollowsTheLargestCache(@TempDir Path levels) throws IOException {
        assertThat(CacheFlusher.largest(levels)).isEqualTo(32 << 20);
        List<String> sizes = List.of("32K\n", "98304K\n", "1024K\n");
        for (int index = 0; index < sizes.size(); index++) {
            Files.writeString(
                    Files.createDirectory(levels.resolve("index" + index)).resolve("size"), sizes.get(index));
        }
        assertThat(CacheFlusher.largest(levels)).isEqualTo(96 << 20);
    }
}
