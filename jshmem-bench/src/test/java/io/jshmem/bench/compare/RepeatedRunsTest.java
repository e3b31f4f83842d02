package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultRow;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepeatedRunsTest {
    @Test
    void theMiddleOfTwoRunsKeepsTheirFiguresWithRatesThatFitItsTime() {
        ResultRow middle = new RepeatedRuns(run(100)).add(run(300)).median();

        assertThat(middle.meanNs()).isEqualTo(200);
        assertThat(middle.megabytesPerSecond()).isEqualTo(30);
        assertThat(middle.figures()).containsEntry("team_size", 4.0);
    }

    @Test
    void sampledRunsThatDisagreeShowNothingBetweenTheirTimes() {
        ResultRow middle = new RepeatedRuns(sampled(100)).add(sampled(300)).median();

        assertThat(Ratio.of(middle, sampled(150)).outcome()).isEqualTo(Ratio.Outcome.WITHIN_NOISE);
    }

    @Test
    void runsOfALoopThatWasNotCompiledKeepTheirMargin() {
        ResultRow middle = new RepeatedRuns(sampled(100).withNote(ResultRow.NOT_COMPILED))
                .add(sampled(102).withNote(ResultRow.NOT_COMPILED))
                .median();

        assertThat(Ratio.of(middle, sampled(50)).outcome()).isEqualTo(Ratio.Outcome.WITHIN_NOISE);
    }

    private static ResultRow sampled(double ns) {
        return run(ns).withSamples(1, 1000).withSpread(ns, ns, ns, List.of());
    }

    private static ResultRow run(double ns) {
        return ResultRow.of("exchange", "exchange", "", "next8", 32, ns)
                .withFigure(ResultRow.AVERAGE_BANDWIDTH, 6000 / ns)
                .withFigure("team_size", 4);
    }
}
