package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.result.ResultRow;
import org.junit.jupiter.api.Test;

class RepeatedRunsTest {
    @Test
    void theMiddleOfTwoRunsKeepsTheirFiguresWithRatesThatFitItsTime() {
        ResultRow middle = new RepeatedRuns(run(100)).add(run(300)).median();

        assertThat(middle.meanNs()).isEqualTo(200);
        assertThat(middle.megabytesPerSecond()).isEqualTo(30);
        assertThat(middle.figures()).containsEntry("team_size", 4.0);
    }

    private static ResultRow run(double ns) {
        return ResultRow.of("exchange", "exchange", "", "next8", 32, ns)
                .withFigure(ResultRow.AVERAGE_BANDWIDTH, 6000 / ns)
                .withFigure("team_size", 4);
    }
}
