package io.jshmem.bench.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** The native baseline on Open MPI with one fault built in. The suite's own run shows that these rows pass without it. */
@Tag("system")
class BrokenNativeLibraryTest {
    @ParameterizedTest
    @CsvSource({
        "DROPS_MOST_PUTS, shmem_put, latency, a byte of the destination",
        "COMPARE_SWAP_ALWAYS_WRITES, shmem_atomic_compare_swap, latency, an element",
        "SYNC_DOES_NOT_WAIT, shmem_sync_all, latency, the stamp",
        "ALLOCATION_NOT_ZEROED, shmem_calloc, latency, a byte of a new block",
        "QUIET_DOES_NOTHING, shmem_quiet, after_put, the result of a nonblocking get"
    })
    void aFaultCostsItsRow(String fault, String routine, String method, String what) throws Exception {
        Path header = Path.of(getClass().getResource("broken.h").toURI());
        // No time is judged, so the compiler need not optimize, and a failed job needs no time to clean up.
        BaselineOptions options = CommandLine.populateCommand(
                new BaselineOptions(),
                "--oshcc-flags=-O0 -D" + fault + " -include " + header,
                "--oshrun-flags=--mca odls_base_sigkill_timeout 0");
        ResultRow row = ResultRow.of("test", routine, "long", method, 8, 1).withSamples(1, 3);

        Results theirs = NativeBaselineTest.onePass(
                options,
                new Results("jshmem", 2, "shm", Map.of(), List.of(row), List.of(), null),
                new PrintWriter(Writer.nullWriter()));

        assertThat(theirs.rows()).isEmpty();
        assertThat(theirs.skipped().getFirst().reason()).contains("wrong result: " + what);
    }
}
