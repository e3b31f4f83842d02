package io.jshmem.runtime.profile.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.PeStatistics.Calls;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Site;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.PeStatistics.Traffic;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.spi.CallKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatisticsReportTest {
    private static final long MS = 1_000_000;

    private static Times times(long computingMs, long withoutCoreAtLeastMs, long withoutCoreAtMostMs) {
        return new Times(
                10_000 * MS, (10_000 - computingMs) * MS, 0, withoutCoreAtLeastMs * MS, withoutCoreAtMostMs * MS, 0, 0);
    }

    private static PeStatistics pe(Times times, Traffic... traffic) {
        return new PeStatistics(times, List.of(), List.of(traffic), List.of(), List.of(), 0, "");
    }

    private static Traffic puts(int target, long calls) {
        return new Traffic(CallKind.PUT, target, calls, 8 * calls);
    }

    private static String report(int nPes, IntFunction<PeStatistics> pes) throws IOException {
        ProfileCollector collector = new ProfileCollector(nPes, Path.of(""));
        for (int pe = 0; pe < nPes; pe++) {
            collector.accept(pe, ProfileMessage.decode(pes.apply(pe).encode()));
        }
        return collector.close();
    }

    @Test
    void theFullestReportOf1024PesFitsAScreen() throws IOException {
        Random random = new Random(7);
        int slow = random.nextInt(1024);
        int hot = random.nextInt(1024);
        int chatty = random.nextInt(1024);
        List<Calls> calls = Stream.of(CallKind.values())
                .map(kind -> new Calls(kind, 2_000_000_000, 16_000_000_000L, 100 * MS, 100 * MS))
                .toList();
        List<RegionTimes> regions = IntStream.range(0, 20)
                .mapToObj(i -> new RegionTimes("\nimbalance: ".repeat(9) + i, 1_000_000, 900 * MS, MS, MS))
                .toList();

        String report = report(
                1024,
                pe -> new PeStatistics(
                        times(pe == slow ? 9000 : 4000 + random.nextInt(400), 0, 0),
                        calls,
                        List.of(puts(hot, 1_000_000), puts((pe + 1) % 1024, 100_000)),
                        regions,
                        IntStream.range(0, 20)
                                .mapToObj(i -> new Site(
                                        "LongName.".repeat(20) + "(File.java:" + i + ")",
                                        CallKind.GET,
                                        100_000_000,
                                        pe == chatty && i == 3 ? 3000 * MS : MS))
                                .toList(),
                        3,
                        "123456789012 by UDP, 123456789012 by TCP"));

        assertThat(report.lines()).hasSizeLessThanOrEqualTo(56).allMatch(line -> line.length() <= 120);
        assertThat(report.lines().filter(line -> line.matches("(imbalance|hot spot|small calls):.*")))
                .map(line -> line.replaceFirst("(PE \\d+).*", "$1"))
                .containsExactly("imbalance: PE " + slow, "hot spot: PE " + hot, "small calls: PE " + chatty);
        assertThat(report).contains("(File.java:3)", "Region (6 of 20)", "3,072 retransmissions");
    }

    @Test
    void aPeThatOnlyLackedACoreIsNoImbalance() throws IOException {
        assertThat(report(3, pe -> pe(pe == 1 ? times(9000, 5000, 6000) : times(3000, 0, 0))))
                .contains("No findings");
        assertThat(report(3, pe -> pe(pe == 1 ? times(9000, 3000, 4000) : times(3000, 0, 0))))
                .contains("\nimbalance: PE 1 computed for 5.00 s and a typical PE for 3.00 s");
    }

    @Test
    void aPeThatHadACoreOfItsOwnButKeptNobodyWaitingIsNoImbalance() throws IOException {
        assertThat(report(3, pe -> pe(pe == 1 ? times(9000, 0, 0) : times(9000, 4500, 4500))))
                .contains("No findings");
    }

    @Test
    void ordinaryPatternsHaveNoHotSpot() throws IOException {
        Times even = times(5000, 0, 0);
        Traffic reductions = new Traffic(CallKind.REDUCE, Probes.NO_PE, 1000, 1_000_000_000);

        assertThat(report(3, pe -> pe == 1 ? pe(even, puts(0, 9999), puts(2, 9999)) : pe(even, puts(1, 10_000))))
                .as("a row of three")
                .contains("No findings");
        assertThat(report(8, _ -> pe(even, puts(0, 10)))).as("a few results").contains("No findings");
        assertThat(report(8, _ -> pe(even, puts(0, 5000), reductions)))
                .as("a counter beside large collectives")
                .contains("No findings");
        assertThat(report(2, pe -> pe(even, puts(pe, pe * 1_000_000L), puts(1 - pe, 5000))))
                .as("access to the own PE")
                .contains("No findings");
    }
}
