package io.jshmem.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HarnessTest {
    private static final RowOptions DEFAULTS = Findings.sizes(0, 0);

    @Test
    void aSampleRunsItsPartsInOrder() {
        StringBuilder trace = new StringBuilder();
        Findings found = Findings.of(
                1,
                DEFAULTS,
                Benchmark.of(
                        "r",
                        "m",
                        run -> Trial.of(i -> trace.append(i).length())
                                .then(() -> trace.append('t'))
                                .finish(() -> trace.append('f'))
                                .before(() -> trace.append('<'))
                                .after(() -> trace.append('>'))
                                .batch(2)));

        assertThat(trace).matches("(<0t1tf>){4,}");
        assertThat(found.rows().getFirst().batch()).isEqualTo(2);
        assertThat(found.rows().getFirst().samples()).isEqualTo(Findings.COLD.samples());
    }

    @Test
    void allPesMakeTheCallsThatVerifyIsToldOfHoweverUnequalTheirSpeed() {
        AtomicLongArray made = new AtomicLongArray(3);
        Set<Long> told = ConcurrentHashMap.newKeySet();
        Findings.of(
                3,
                DEFAULTS,
                Benchmark.of(
                        "r",
                        "m",
                        run -> Trial.of(i -> {
                                    LockSupport.parkNanos(run.myPe() * 100_000L);
                                    return made.incrementAndGet(run.myPe());
                                })
                                .verify(told::add)));

        assertThat(told)
                .containsExactly(made.get(0))
                .containsExactly(made.get(1))
                .containsExactly(made.get(2));
    }

    @Test
    void theTimeOfACallIsAtLeastWhatItWaitsAndTheSlowestPeCanGiveIt() {
        Findings found = Findings.of(
                2,
                DEFAULTS,
                Benchmark.of(
                        "r",
                        "m",
                        run -> Trial.of(() -> {
                                    long start = System.nanoTime();
                                    while (System.nanoTime() - start < 2_000_000L * run.myPe()) {
                                        Thread.onSpinWait();
                                    }
                                })
                                .combine(TimeReduction.SLOWEST)));

        assertThat(found.rows().getFirst().meanNs()).isGreaterThanOrEqualTo(2e6);
        assertThat(found.rows().getFirst().spread().percentiles().getFirst().ns())
                .as("the fastest of the slowest PE's samples, which the histogram rounds down by up to 0.1%")
                .isGreaterThanOrEqualTo(2e6 * 0.999);
    }

    @Test
    void allocationCountsTheTimedCallsOnly() {
        AtomicReference<byte[]> kept = new AtomicReference<>();
        Findings found = Findings.of(
                1,
                DEFAULTS,
                Benchmark.of(
                        "r",
                        "m",
                        run -> Trial.of(() -> kept.set(new byte[4096]))
                                .after(() -> kept.set(new byte[1 << 20]))
                                .batch(64)));

        assertThat(found.rows().getFirst().figures().get(Run.ALLOCATED)).isBetween(4096.0, 4400.0);
    }

    @Test
    void aLoopAllocatesUntilItIsCompiledAndEachCopyIsCompiledApart() {

        TimedLoop used = TimedLoop.fresh();
        used.load(i -> i, () -> {});
        assertThat(allocatedByEmptyRun(used)).isPositive();
        while (allocatedByEmptyRun(used) > 0) {
            used.run(0, 16);
        }

        assertThat(allocatedByEmptyRun(TimedLoop.fresh())).isPositive();
    }

    private static long allocatedByEmptyRun(TimedLoop loop) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        loop.run(0, 0);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, false, 8, 8 16 32 64",
        "16, 100, false, 8, 16 32 64 96",
        "0, 4, false, 4, 4",
        "1, 16, false, 8, 8 16",
        "256, 0, false, 8, 256",
        "0, 1048576, true, 8, 8 4096 1048576",
        "0, 4194304, true, 8, 8 4096 4194304"
    })
    void aSweepKeepsToItsBoundsInWholeElements(long min, long max, boolean quick, int width, String sizes) {
        Benchmark benchmark = Benchmark.custom("r", "m", run -> {}).sweep(8, 64, 2);

        assertThat(benchmark.sizes(new RowOptions(List.of(), min, max, 2, quick, false, false, ""), width))
                .map(String::valueOf)
                .containsExactly(sizes.split(" "));
    }

    @Test
    void pairsSpanTheTwoHalvesAndTheMiddlePeHasNone() {
        assertThat(IntStream.range(0, 5)
                        .map(pe -> Pairing.of("", Collections.nCopies(5, "")).partner(pe)))
                .containsExactly(3, 4, -1, 0, 1);
        assertThat(IntStream.range(0, 4)
                        .map(pe -> Pairing.of("", Collections.nCopies(4, "")).partner(pe)))
                .containsExactly(2, 3, 0, 1);
        assertThat(Pairing.of("", Collections.nCopies(1, "")).partner(0)).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''      | a a b b   | 0 | 2 3 0 1
            ''      | a b a b   | 0 | 1 0 3 2
            ''      | a a a b   | 0 | 3 -1 -1 0
            between | a b b b c | 0 | 3 4 -1 0 1
            within  | a b a b   | 0 | 2 3 0 1
            within  | a b b     | 1 | -1 2 1
            2,1     | a a a     | 2 | -1 2 1
            """)
    void pairsAreChosenByHost(String choice, String hosts, int lead, String partners) {
        List<String> hostOfPe = List.of(hosts.split(" "));
        Pairing pairing = Pairing.of(choice, hostOfPe);

        assertThat(pairing.lead()).isEqualTo(lead);
        assertThat(IntStream.range(0, hostOfPe.size()).map(pairing::partner).mapToObj(String::valueOf))
                .containsExactly(partners.split(" "));
    }
}
