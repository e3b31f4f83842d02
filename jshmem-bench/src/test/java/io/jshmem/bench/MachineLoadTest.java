package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.MachineLoad.Ticks;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineLoadTest {
    /** Host a is idle. On host b, two PEs and their agent have used 1,600 ticks in 10 s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2  | 1650  | no
            2  | 2000  | yes: other work took 0.40 of 2 cores on b
            16 | 9600  | no
            16 | 16000 | yes: other work took 14.4 of 16 cores on b
            """)
    void otherWorkCountsOnlyIfItLeavesThePesTooFewCores(int cores, long busy, String entry) {
        Ticks onB = new Ticks(7, cores, 1000L * cores, busy, 750, 100);

        assertThat(MachineLoad.describe(List.of(new Ticks(3, 2, 2000, 900, 890, 5), onB, onB), List.of("a", "b", "b")))
                .isEqualTo(entry);
    }
}
