package io.jshmem.bench;

import static io.jshmem.bench.result.MethodNames.BANDWIDTH;
import static io.jshmem.bench.result.MethodNames.CONTENDED;
import static io.jshmem.bench.result.MethodNames.LATENCY;
import static io.jshmem.bench.result.MethodNames.MESSAGE_RATE;
import static io.jshmem.bench.result.MethodNames.RANDOM_PE;
import static io.jshmem.bench.result.MethodNames.TWO_WAY_BANDWIDTH;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ShmemConfig;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Findings;
import io.jshmem.bench.harness.RowOptions;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the routines' benchmarks for their rows and their checks, not for their times. */
class SuiteTest {
    /** Each routine of OpenSHMEM 1.6, with its category. */
    private static Map<String, String> routines() throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("project.root"), "conformance/routines.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t"))
                .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1]));
    }

    private static Findings run(int nPes, ShmemConfig config, RowOptions rowOptions, Predicate<Benchmark> wanted)
            throws IOException {
        Set<String> categories = Set.copyOf(routines().values());
        return Findings.of(
                nPes,
                config,
                rowOptions,
                harness -> BenchmarkCatalog.categories().stream()
                        .filter(category -> categories.contains(category.name()))
                        .forEach(category -> category.benchmarks().stream()
                                .filter(wanted)
                                .forEach(benchmark -> harness.run(category.name(), benchmark))));
    }

    private static boolean staysInThisJob(Benchmark benchmark) {
        return !benchmark.method().equals("child_job");
    }

    @Test
    void everyRoutineHasARowInItsCategory() throws IOException {
        Findings found = run(2, Findings.SMALL_HEAP, Findings.sizes(8, 8), benchmark -> true);

        assertThat(found.skipped()).isEmpty();
        assertThat(routines()).hasSize(111);
        assertThat(found.rows().stream()
                        .filter(row -> row.samples() > 0 && row.meanNs() > 0)
                        .map(row -> Map.entry(row.routine(), row.category())))
                .containsAll(routines().entrySet());
        assertThat(found.rows().stream().map(row -> List.of(row.routine(), row.type(), row.method(), row.bytes())))
                .doesNotHaveDuplicates();
    }

    @Tag("system")
    @Test
    void everyTypeGivesRightResultsWithAnOddCountSizeAndStride() throws IOException {
        RowOptions rowOptions = new RowOptions(List.of(CType.values()), 50, 50, 3, true, false, false, "");

        Findings found = run(
                3,
                Findings.SMALL_HEAP,
                rowOptions,
                benchmark -> benchmark.method().equals(LATENCY));

        assertThat(found.skipped()).isEmpty();
        assertThat(found.rows().stream()
                        .filter(row -> row.routine().equals("shmem_put"))
                        .map(row -> row.type() + " " + row.bytes()))
                .hasSize(24 + 5)
                .contains("char 50", "int 48", "longdouble 48", "128 48");
        assertThat(found.rows().stream()
                        .filter(row -> row.routine().equals("shmem_prod_reduce"))
                        .map(ResultRow::type))
                .contains("complexd", "uchar")
                .doesNotContain("longdouble", "64");
    }

    @Test
    void everyMethodWorksWithFivePes() throws IOException {
        Findings found = run(
                5,
                Findings.SMALL_HEAP,
                Findings.sizes(24, 24),
                benchmark -> staysInThisJob(benchmark) && !benchmark.method().equals(LATENCY));

        assertThat(found.skipped()).isEmpty();
        assertThat(found.rows())
                .map(ResultRow::method)
                .contains(BANDWIDTH, TWO_WAY_BANDWIDTH, MESSAGE_RATE, CONTENDED, RANDOM_PE);
    }

    @Test
    void aPairThatLeavesOutPe0GivesEveryRow() throws IOException {
        RowOptions rowOptions = new RowOptions(List.of(), 8, 8, 2, true, false, false, "2,1");

        Findings found = run(3, Findings.SMALL_HEAP, rowOptions, SuiteTest::staysInThisJob);

        assertThat(found.skipped()).isEmpty();
        assertThat(found.rows())
                .filteredOn(row -> row.category().equals("remote"))
                .isNotEmpty()
                .allMatch(row -> row.meanNs() > 0 && row.spread().maxNs() >= row.meanNs() / 2);
    }

    @Test
    void theHandoverRowsLockChangesHandsEveryTime() throws IOException {
        Findings found = run(
                2,
                Findings.SMALL_HEAP,
                Findings.sizes(8, 8),
                benchmark -> benchmark.method().equals("handover"));

        assertThat(found.rows().getFirst().figures().get("handover_percent")).isBetween(99.0, 100.0);
    }

    @Test
    void everyPatternAndScalingRowGivesRightResults() {
        Set<String> names = Set.of("layouts", "exchange", "scaling");
        Findings found = Findings.of(
                3,
                Findings.SMALL_HEAP,
                Findings.sizes(2000, 2000),
                harness -> BenchmarkCatalog.categories().stream()
                        .filter(category -> names.contains(category.name()))
                        .forEach(category -> category.benchmarks().stream()
                                .filter(benchmark -> !benchmark.method().endsWith("flushed"))
                                .forEach(benchmark -> harness.run(category.name(), benchmark))));

        assertThat(found.skipped()).isEmpty();
        assertThat(found.rows())
                .map(ResultRow::method)
                .contains(
                        "layout_get",
                        "unpack",
                        "far8",
                        "next8_known_sizes_nonblocking",
                        "next8_records",
                        "on_2_pes",
                        "on_3_pes");
    }

    @Test
    void onePeSkipsWhatNeedsTwoAndSaysSo() throws IOException {
        Findings found = run(1, Findings.SMALL_HEAP, Findings.sizes(8, 8), SuiteTest::staysInThisJob);

        assertThat(found.skipped()).contains(new Skipped("remote", "shmem_put", LATENCY, "needs 2 PEs"));
        assertThat(found.skipped()).map(Skipped::reason).containsOnly("needs 2 PEs");
        assertThat(found.rows())
                .map(ResultRow::routine)
                .contains("shmem_barrier_all", "shmem_sum_reduce", "shmem_malloc");
    }

    @Test
    void aSmallHeapSkipsTheSizesThatDoNotFitAndRunsTheRest() throws IOException {
        Set<String> some = Set.of("shmem_put", "shmem_realloc", "shmem_malloc", "shmem_free", "shmem_alltoall");

        Findings found = run(
                2,
                ShmemConfig.defaults().withHeapSize(1 << 20),
                Findings.sizes(8, 4 << 20),
                benchmark -> some.contains(benchmark.routine()));

        assertThat(found.rows().stream().filter(row -> row.bytes() == 8).map(ResultRow::routine))
                .containsAll(some);
        assertThat(found.skipped()).map(Skipped::routine).containsAll(some);
        assertThat(found.skipped()).allSatisfy(one -> assertThat(one.reason()).contains("does not fit", "--heap"));
    }

    @Test
    void aTypeThatARoutineLacksIsSkippedWithTheReason() throws IOException {
        RowOptions rowOptions = new RowOptions(List.of(CType.DOUBLE), 8, 8, 2, true, false, false, "");

        Findings found = run(
                2,
                Findings.SMALL_HEAP,
                rowOptions,
                benchmark -> benchmark.routine().equals("shmem_xor_reduce"));

        assertThat(found.skipped()).map(Skipped::reason).containsExactly("not defined for double");
    }

    @Test
    void theManualNamesEveryMethod() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("project.root"), "docs", "benchmarks.md"));
        Set<String> categories = Set.copyOf(routines().values());

        assertThat(BenchmarkCatalog.categories().stream()
                        .filter(category -> categories.contains(category.name()))
                        .flatMap(category -> category.benchmarks().stream())
                        .map(benchmark -> benchmark.method().replaceFirst("\\d+$", "N"))
                        .filter(method -> !manual.contains("`" + method + "`")))
                .isEmpty();
    }
}
