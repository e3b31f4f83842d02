package io.jshmem.bench.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReliabilityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | 200 | 0  | options        | --all   | false | No row is noisy.
            100 | 200 | 50 | options        | --all   | false | 100 of 1000 rows are noisy, and should not be quoted
            300 | 200 | 50 | options        | --all   | true  | 300 of 1000 rows are noisy: PEs shared a core
            300 | 30  | 0  | options        | --all   | true  | 300 of 1000 rows are noisy: the system moved PEs
            300 | 200 | 50 | options        | --quick | true  | 300 of 1000 rows are noisy, probably because --quick
            300 | 200 | 0  | options        | --all   | true  | 300 of 1000 rows are noisy, probably from interrupts
            0   | 200 | 0  | oversubscribed | yes: 4  | true  | PEs outnumber cores
            0   | 200 | 0  | busy           | yes: it | true  | The machine was busy: it. Stop
            """)
    void oneLineGivesTheLikelyCause(
            int noisy, double lastHopNs, double wait, String entry, String value, boolean doubtful, String start) {
        ResultRow row = ResultRow.of("", "shmem_put", "", "latency", 8, 100);
        List<ResultRow> rows =
                new ArrayList<>(Collections.nCopies(1000 - noisy, row.withSpread(99.0, null, 200, List.of())));
        rows.addAll(Collections.nCopies(
                noisy, CoreConditions.of(200, lastHopNs, wait).addTo(row.withSpread(10.0, null, 900, List.of()))));

        Reliability found = Reliability.of(new Results("", 2, "shm", Map.of(entry, value), rows, List.of(), null));

        assertThat(found.doubtful()).isEqualTo(doubtful);
        assertThat(found.text()).startsWith(start);
        assertThat("== Summary: " + found.text()).hasSizeLessThanOrEqualTo(TextTable.WIDTH);
    }
}
