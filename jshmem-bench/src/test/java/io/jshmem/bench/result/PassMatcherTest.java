package io.jshmem.bench.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PassMatcherTest {
    private static ResultRow pass(double ns, double hopNs, double waitPercent) {
        return CoreConditions.of(hopNs, hopNs, waitPercent).addTo(ResultRow.of("", "shmem_sync", "", "latency", 0, ns));
    }

    @Test
    void bothSidesKeepThePassesWhoseCoresWereAlike() {
        List<ResultRow> ours = List.of(pass(1, 30, 0), pass(2, 31, 0), pass(3, 210, 0), pass(4, 210, 50));
        List<ResultRow> theirs = List.of(pass(5, 220, 0), pass(6, 205, 0), pass(7, 90, 0));

        PassMatcher matcher = new PassMatcher(ours, theirs);

        assertThat(matcher.select(ours)).map(ResultRow::meanNs).containsExactly(3.0);
        assertThat(matcher.select(theirs)).map(ResultRow::meanNs).containsExactly(5.0, 6.0);
    }

    @Test
    void withNothingInCommonEveryPassStays() {
        List<ResultRow> ours = List.of(pass(1, 30, 0), pass(2, 31, 50));

        assertThat(new PassMatcher(ours, List.of(pass(5, 220, 0))).select(ours)).isEqualTo(ours);
        assertThat(new PassMatcher(ours, List.of()).select(ours)).isEqualTo(ours);
    }
}
