package io.jshmem.bench.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultRow;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class TeamScalingTest {
    private static boolean flagged(int largest, IntToDoubleFunction ns) {
        TreeMap<Integer, Long> times = new TreeMap<>();
        for (int size = 1; size <= largest; size *= 2) {
            times.put(size, (long) ns.applyAsDouble(size));
        }
        return TeamScalingBenchmarks.growsTooFast(times);
    }

    @Test
    void quadraticGrowthIsFlaggedEvenBehindAFixedCost() {
        assertThat(flagged(16, n -> 1000.0 * n * n)).isTrue();
        assertThat(flagged(64, n -> 20_000 + 1000.0 * n * n)).isTrue();
    }

    @Test
    void suchGrowthFailsTheRunOnlyOnRequest() {
        List<ResultRow> rows = List.of(ResultRow.of("team_scaling", "", "", "reversed_8_pes", 0, 1)
                .withFigure(ResultRow.TEAM_SIZE, 8)
                .withNote("GROWS FASTER THAN n log n"));
        assertThat(new TeamScalingBenchmarks().failures(rows)).isEmpty();
        assertThat(CommandLine.populateCommand(new TeamScalingBenchmarks(), "--fail-on-growth")
                        .failures(rows))
                .singleElement()
                .asString()
                .contains("reversed_8_pes");
    }

    @Test
    void aRequestToFailOnGrowthNeedsSizesThatCanShowIt() {
        TeamScalingBenchmarks strict = CommandLine.populateCommand(new TeamScalingBenchmarks(), "--fail-on-growth");
        ResultRow row = ResultRow.of(strict.name(), "", "", "", 0, 1);

        assertThat(strict.failures(List.of(row.withFigure(ResultRow.TEAM_SIZE, 2))))
                .singleElement()
                .asString()
                .contains("3 PEs or more");
        assertThat(strict.failures(List.of(row.withFigure(ResultRow.TEAM_SIZE, 3))))
                .isEmpty();
    }

    @Test
    void growthUpToNLogNIsNot() {
        assertThat(flagged(1024, n -> n == 1 ? 10 : 5000)).isFalse();
        assertThat(flagged(1024, n -> 1000.0 * n)).isFalse();
        assertThat(flagged(1024, n -> 1000 + 1000.0 * n * Math.log(n))).isFalse();
    }
}
