package io.jshmem.bench.compare;

import static io.jshmem.bench.compare.Ratio.Outcome.FASTER;
import static io.jshmem.bench.compare.Ratio.Outcome.SLOWER;
import static io.jshmem.bench.compare.Ratio.Outcome.TIE;
import static io.jshmem.bench.compare.Ratio.Outcome.WITHIN_NOISE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RatioTest {
    private static ResultRow row(double meanNs, double medianNs) {
        List<Percentile> quartiles = List.of(new Percentile(25, 0.98 * medianNs), new Percentile(75, 1.02 * medianNs));
        return ResultRow.of("remote", "shmem_put", "long", "latency", 8, meanNs)
                .withSamples(1, 1000)
                .withSpread(medianNs, null, 9 * meanNs, quartiles);
    }

    private static ResultRow row(double ns) {
        return row(ns, ns);
    }

    private static ResultRow on(double hopNs, double waitPercent, ResultRow row) {
        return CoreConditions.of(hopNs, hopNs, waitPercent).addTo(row);
    }

    private static void assertOutcome(ResultRow one, ResultRow other, Ratio.Outcome outcome) {
        assertThat(Ratio.of(one, other).outcome()).isEqualTo(outcome);
        assertThat(Ratio.of(other, one).outcome()).isEqualTo(outcome == FASTER ? SLOWER : outcome);
    }

    @Test
    void steadyRowsWinLoseOrTie() {
        assertOutcome(row(100), row(200), FASTER);
        assertOutcome(row(100), row(112), FASTER);
        assertOutcome(row(100), row(104), TIE);
    }

    @Test
    void aMeanThatAFewSamplesHaveInflatedIsNoWinUnlessTheGapIsWiderStill() {
        assertOutcome(row(100), row(14_292, 120), WITHIN_NOISE);
        assertOutcome(row(100), row(30_000, 10_000), FASTER);
    }

    @Test
    void singlePassesShowNothingIfOneAlsoHadTheOthersSpeed() {
        ResultRow twoModes =
                row(387).withSpread(378.0, null, 6000.0, List.of(new Percentile(0, 111), new Percentile(25, 350)));
        assertOutcome(row(181), twoModes, WITHIN_NOISE);
        assertOutcome(row(181).withInterval(178, 183), twoModes, FASTER);
    }

    @Test
    void singlePassesOfVeryShortCallsNeedAWideGap() {
        assertOutcome(row(8), row(15.5), WITHIN_NOISE);
        assertOutcome(row(8), row(20), FASTER);
        assertOutcome(row(8).withInterval(7.9, 8.1), row(12).withInterval(11.9, 12.1), FASTER);
    }

    @Test
    void passesThatOverlapShowNothing() {
        assertOutcome(row(100).withInterval(95, 118), row(120).withInterval(110, 125), WITHIN_NOISE);
    }

    @Test
    void aDifferenceThatTheCoresExplainShowsNothing() {
        assertOutcome(on(30, 0, row(120)), on(210, 0, row(420)), WITHIN_NOISE);
        assertOutcome(on(30, 0, row(120)), on(210, 0, row(4200)), FASTER);
        assertOutcome(on(200, 0, row(420)), on(210, 0, row(840)), FASTER);
        assertOutcome(on(210, 0, row(420)), on(210, 48, row(9000)), WITHIN_NOISE);
        assertOutcome(CoreConditions.of(210, 30, 0).addTo(row(120)), on(210, 0, row(420)), WITHIN_NOISE);
    }

    @Test
    void rowsThatWereHardlySampledOrNotCompiledNeedAWideGap() {
        assertOutcome(row(100).withSamples(1, 2), row(500), WITHIN_NOISE);
        assertOutcome(row(100), row(500).withNote(ResultRow.NOT_COMPILED), WITHIN_NOISE);
        assertOutcome(row(100).withSamples(1, 30), row(125), WITHIN_NOISE);
        assertOutcome(row(100).withSamples(1, 30), row(200), FASTER);
    }

    @Test
    void theMeanLeavesOutPairsWithinTheirNoiseAndHasAnInterval() {
        Comparison comparison = Comparison.of(
                List.of(source(row(100), row(100), row(100)), source(row(400), row(100), row(14_292, 120))));

        assertThat(new WinLossScore(comparison.lines(), 1).describe())
                .isEqualTo("1 faster, 1 tied, 0 slower, 1 within noise; geometric mean 2.00x (1.92x to 2.08x)");
    }

    private static LabelledResults source(ResultRow... rows) {
        List<ResultRow> sweep = IntStream.range(0, rows.length)
                .mapToObj(index -> rows[index].withMethod("latency", 8L << index))
                .toList();
        return new LabelledResults("run", new Results("jshmem", 2, "shm", Map.of(), sweep, List.of(), null));
    }
}
