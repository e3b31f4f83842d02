package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
    private static final List<String> FILES =
            List.of(Samples.OSU_PUT, Samples.OSU_ATOMICS, Samples.OSU_BARRIER, Samples.SHMEMBENCH_PUT);

    private final List<String> warnings = new ArrayList<>();

    private List<String> rows(String text) throws IOException {
        List<Results> runs = new ArrayList<>();
        InputFile.read("f", new StringReader(text), warnings::add, runs::add);
        return runs.stream()
                .flatMap(run -> run.rows().stream())
                .map(row ->
                        row.routine() + " " + row.type() + " " + row.method() + " " + row.bytes() + " " + row.meanNs())
                .map(row -> row.replace("  ", " "))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    Put                 | Latency (us)     | 8 0.07       | shmem_put latency 8 70.0
                    Get                 | Latency (us)     | 8 1.10       | shmem_get latency 8 1100.0
                    Get_nb              | Latency (us)     | 8 1.10       | shmem_get_nbi latency 8 1100.0
                    Put Bandwidth       | Bandwidth (MB/s) | 1024 2048.00 | shmem_put unquieted 1024 500.0
                    Get Bandwidth       | Bandwidth (MB/s) | 1024 2048.00 | shmem_get bw 1024 500.0
                    Put_nb Bandwidth    | Bandwidth (MB/s) | 1024 2048.00 | shmem_put_nbi latency 1024 500.0
                    Put Message Rate    | Messages/s       | 8 4000000.00 | shmem_put rate 8 250.0
                    Put_nb Message Rate | Messages/s       | 8 inf        | shmem_put_nbi rate 8 0.0
                    FCollect Latency    | Avg Latency(us)  | 4 0.50       | shmem_fcollect separated 4 500.0
                    Reduce Latency      | Avg Latency(us)  | 4 0.50       | shmem_sum_reduce float separated 4 500.0
                    Broadcast Latency | Avg Latency(us) Min Latency(us) Max Latency(us) Iterations | 4 0.50 0.10 0.90 1000 | shmem_broadcast separated 4 500.0
                    """)
    void anOsuSweepGivesItsTimedRegionInNanoseconds(String test, String columns, String row, String expected)
            throws IOException {
        assertThat(rows(Samples.osu(test, columns, row))).containsExactly(expected);
    }

    @Test
    void osuAtomicsAndBarrierGetTheNamesOfTheSpecification() throws IOException {
        assertThat(rows(Samples.OSU_ATOMICS + Samples.OSU_BARRIER))
                .containsExactly(
                        "shmem_atomic_fetch_add int distinct 4 250.0",
                        "shmem_atomic_compare_swap longlong distinct 8 500.0",
                        "shmem_atomic_fetch longlong distinct 8 0.0",
                        "shmem_barrier_all latency 0 440.0");
    }

    @ParameterizedTest
    @CsvSource({
        "shmem_putmem, bw, shmem_put fenced",
        "shmem_iput, bw, shmem_iput long fenced_unequal_strides",
        "shmem_get, bw, shmem_get long latency",
        "shmem_putmem_nbi, bw, shmem_put_nbi latency",
        "shmem_put, bibw, shmem_put long alternating",
        "shmem_alltoallsmem, bw, shmem_alltoalls latency_unequal_strides"
    })
    void aShmembenchSweepGivesItsTimedRegion(String benchmark, String type, String expected) throws IOException {
        assertThat(rows(Samples.shmembench(benchmark, type, 2, Samples.SHMEMBENCH_TABLE)))
                .containsExactly(expected + " 8 250.0", expected + " 16 0.0", expected + " 32 2000.0");
    }

    @Test
    void shmembenchAveragesAreRead() throws IOException {
        String add = Samples.shmembench("shmem_atomic_add", "latency", 2, "Avg Time per Operation (us):   1.31\n");
        String barrier = Samples.shmembench("shmem_barrier_all", "latency", 2, "Avg Time per Barrier (us): 0.20\n");
        assertThat(rows(add + barrier))
                .containsExactly("shmem_atomic_add long random_pe 8 1310.0", "shmem_barrier_all latency 0 200.0");
    }

    @Test
    void savedOutputReadsLikeTheCleanFile() throws IOException {
        List<UnaryOperator<String>> changes = List.of(
                text -> text.replace("\n", "\r\n"),
                text -> text.replaceAll(" {2,}", "\t"),
                text -> text.replace("\n", "\n\n"),
                text -> text.replace("\n", "\n[node1:77] 1 more process has sent help message\n"),
                text -> text.replace("\n", "\n3 total processes killed\n"),
                text -> "Run of Tuesday\n" + text + "Segmentation fault\n139\n",
                text -> text.replaceAll("(?m)^", "[1,0]<stdout>:"),
                text -> text.replaceAll("(?m)^", "[0] "),
                text -> text.replaceAll("(?m)^", " 0: "),
                text -> text.replaceAll("(?m)^", "[prterun-a-47@1,0]<stdout>: "),
                text -> text.replaceAll("(?m)^", "[job@1,0][a:47]<stdout>: "),
                text -> text.replaceAll("(?m)^", "Sat Dec 26 09:00:00 2026[1,0]<stdout>:"),
                text -> text.replaceAll("(?m)^", "node1: "),
                text -> Pattern.compile("(?m)^")
                        .matcher(text)
                        .replaceAll(at -> "2026-12-26T09:00:" + at.start() + "Z "),
                text -> text.replaceAll("(?m)^", "[0] ").replace("   ", "  [0]  "),
                text -> text.replaceAll("(?m)^(.{5})", "[1,0]<stdout>:$1[1,1]<stderr>:4 1.00 late\n[1,0]<stdout>:"),
                text -> "OSU OpenSHMEM Put Test\n" + text.replace("#", ""),
                text -> text.toUpperCase(Locale.ROOT),
                String::strip);
        for (String file : FILES) {
            for (UnaryOperator<String> change : changes) {
                assertThat(rows(change.apply(file))).isEqualTo(rows(file));
            }
        }
    }

    @Test
    void tablesAreKeptApartHoweverTheyAreTaggedOrInterleaved() throws IOException {
        String get = Samples.OSU_PUT.replace("Put", "Get").replace("20.50", "99.00");
        List<String> puts = Samples.OSU_PUT.lines().toList();
        List<String> gets = get.lines().toList();
        String interleaved = IntStream.range(0, puts.size())
                .mapToObj(i -> "[1,0]<stdout>:" + puts.get(i) + "\n[2,0]<stdout>:" + gets.get(i) + "\n")
                .collect(Collectors.joining());
        for (String file : List.of(
                Samples.OSU_PUT + get.replaceAll("(?m)^", "[0] "),
                Samples.OSU_PUT + get.replace("#", ""),
                interleaved)) {
            assertThat(rows(file)).hasSize(6).isEqualTo(rows(Samples.OSU_PUT + get));
        }
    }

    @Test
    void aTableWithNoTitleOfItsOwnIsRefusedWhereverItStands() {
        for (String file : FILES) {
            String titleless = Samples.OSU_PUT.replaceFirst(".*\n", "");
            for (String both : List.of(
                    file + titleless,
                    file + titleless.replaceFirst(".*\n", "").replace("262144", "4"),
                    titleless + file,
                    file + file.replaceFirst("(?s).*?\n(?=# Size|# Oper|# Avg|Message)", ""))) {
                assertThatThrownBy(() -> rows(both), both).isInstanceOf(ResultFileException.class);
            }
        }
    }

    @Test
    void aCommandLineTellsANonblockingGetFromItsBlockingNamesake() throws IOException {
        String table = Samples.osu("Get", "Latency (us)", "8 1.10");
        assertThat(rows("$ oshrun ./osu_oshm_get_nb heap\n" + table + "$ oshrun ./osu_oshm_get heap\n" + table))
                .containsExactly("shmem_get_nbi latency 8 1100.0", "shmem_get latency 8 1100.0");
        assertThatThrownBy(() -> rows("$ for t in osu_oshm_get osu_oshm_get_nb\n" + table + table))
                .hasMessageContaining("one may be of get_nb");
    }

    @Test
    void aFileCutAnywhereIsRefusedOrWarnedOfAndNeverMisread() throws IOException {
        for (String file : FILES) {
            List<String> whole = rows(file);
            for (int length = 0; length < file.strip().length(); length++) {
                warnings.clear();
                try {
                    assertThat(whole).containsAll(rows(file.substring(0, length)));
                    assertThat(warnings).as(file.substring(0, length)).anyMatch(line -> line.contains("cut short"));
                } catch (ResultFileException e) {
                    assertThat(e).hasMessageMatching("f:\\d+: .+");
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    20,50               | f:4: "20,50" is not a figure
                    -20.50              | f:4: "-20.50" is not a figure
                    [node1:77] trouble  | f:4: this row has 3 columns
                    ''                  | f:4: this row is cut short
                    """)
    void aDamagedRowIsRefusedWithItsLine(String damage, String message) {
        assertThatThrownBy(() -> rows(Samples.OSU_PUT.replace("20.50", damage))).hasMessageStartingWith(message);
    }

    @Test
    void anotherUnitIsNeverTakenForMicroseconds() {
        for (String file : FILES) {
            assertThatThrownBy(() -> rows(file.replace("(us)", "(ms)"))).isInstanceOf(ResultFileException.class);
        }
    }

    @Test
    void shmembenchSizesInElementsAreRefused() {
        assertThatThrownBy(() -> rows(Samples.SHMEMBENCH_PUT.replace("15.26", "122.07")))
                .hasMessageContaining("sizes in elements");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Avg Time (us) Avg MB/s", "Latency (us) Avg MiB/s", "Avg Time (us) Avg MiB/s"})
    void shmembenchsOtherColumnNamesMeanTheSame(String names) throws IOException {
        assertThat(rows(Samples.SHMEMBENCH_PUT.replace("Latency (us)     Avg MB/s", names)))
                .isEqualTo(rows(Samples.SHMEMBENCH_PUT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# Benchmarking PingPong\n#bytes #repetitions t[usec] Mbytes/sec\n0 1000 1.50 0.00\n1 1000 1.50 0.67\n",
                "Our own test\nSize Latency\n8 1.50\n16 1.60\n",
                "bytes usec\n8388608 1.50\n16777216 1.60\n"
            })
    void anotherSuitesTableIsLeftOutWithAWarningAndTheRunsAroundItAreUsed(String table) throws IOException {
        for (String file : FILES) {
            List<String> clean = rows(file + Samples.OSU_PUT);
            warnings.clear();
            assertThat(rows(file + table + Samples.OSU_PUT)).isEqualTo(clean);
            assertThat(warnings)
                    .filteredOn(warning -> warning.contains("left out this table"))
                    .hasSize(1);
        }
    }

    @Test
    void anMpiTableInTheSameFileIsLeftOutWithAWarning() throws IOException {
        assertThat(rows(Samples.OSU_PUT + "# OSU MPI Latency Test\n# Size Latency (us)\n2097152 1.00\n"))
                .hasSize(3);
        assertThat(warnings).singleElement().asString().startsWith("f:6: left out \"# OSU MPI Latency Test\"");
    }
}
