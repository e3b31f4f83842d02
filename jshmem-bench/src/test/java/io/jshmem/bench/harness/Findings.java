package io.jshmem.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What PE 0 found in a job of threads that checks results and does not wait for the compiler. */
public record Findings(List<ResultRow> rows, List<Skipped> skipped) {
    public static final TimeBudget COLD = new TimeBudget(true, 1, 3, false);
    public static final ShmemConfig SMALL_HEAP = ShmemConfig.defaults().withHeapSize(32 << 20);

    public static RowOptions sizes(long min, long max) {
        return new RowOptions(List.of(), min, max, 2, true, false, false, "");
    }

    /** Runs {@code body} on each PE, with that PE's harness. */
    public static Findings of(int nPes, ShmemConfig config, RowOptions rowOptions, Consumer<Harness> body) {
        Findings findings = new Findings(new ArrayList<>(), new ArrayList<>());
        Shmem.runThreads(nPes, config, shmem -> {
            try (Harness harness = new Harness(shmem, rowOptions, COLD, (_, _) -> {})) {
                long available = shmem.heap().available();
                body.accept(harness);
                if (shmem.myPe() == 0) {
                    findings.rows.addAll(harness.rows());
                    findings.skipped.addAll(harness.skipped());
                }
                assertThat(shmem.heap().available())
                        .as("free heap after the benchmarks")
                        .isEqualTo(available);
            }
        });
        return findings;
    }

    static Findings of(int nPes, RowOptions rowOptions, Benchmark benchmark) {
        return of(nPes, SMALL_HEAP, rowOptions, harness -> harness.run("test", benchmark));
    }
}
