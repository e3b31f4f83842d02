package io.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Broken;
import io.jshmem.Shmem;
import io.jshmem.bench.harness.Findings;
import io.jshmem.bench.harness.Harness;
import io.jshmem.bench.harness.WrongResultException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each broken library must fail the rows of its routine, each of them alone, and those must pass on a sound one. */
class BrokenBackEndTest {
    @ParameterizedTest
    @CsvSource({
        "DROPS_MOST_PUTS, put:latency",
        "DROPS_MOST_PUTS, put:fenced",
        "DROPS_MOST_PUTS, put:bw",
        "DROPS_MOST_PUTS, p:latency",
        "COMPARE_SWAP_ALWAYS_WRITES, atomic_compare_swap:latency",
        "COMPARE_SWAP_ALWAYS_WRITES, atomic_compare_swap:random_pe",
        "SYNC_DOES_NOT_WAIT, sync_all",
        "SYNC_DOES_NOT_WAIT, barrier_all:latency",
        "ALLOCATION_NOT_ZEROED, calloc",
        "QUIET_DOES_NOTHING, quiet:after_put",
        "QUIET_DOES_NOTHING, get_nbi:latency",
        "GETS_ONLY_ZEROS, g:written_line",
        "BROADCASTS_ONLY_ONCE, broadcast:latency"
    })
    void aFaultFailsItsRow(Broken problem, String benchmark) {
        run(Broken.NOTHING, benchmark);
        assertThatThrownBy(() -> run(problem, benchmark)).rootCause().isInstanceOf(WrongResultException.class);
    }

    private static void run(Broken problem, String benchmark) {
        Shmem.runThreads(2, Findings.SMALL_HEAP, shmem -> {
            try (Harness harness =
                    new Harness(problem.wrap(shmem), Findings.sizes(64, 64), Findings.COLD, (_, _) -> {})) {
                new BenchRequest(BenchmarkCatalog.categories(), "--bench", benchmark)
                        .benchmarks()
                        .forEach(one -> harness.run("test", one));
            }
        });
    }
}
