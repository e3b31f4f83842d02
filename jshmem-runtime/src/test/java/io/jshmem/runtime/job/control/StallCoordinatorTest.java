package io.jshmem.runtime.job.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.job.control.StallCoordinator.Step;
import io.jshmem.runtime.job.control.StallReport.Fact;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StallCoordinatorTest {
    private final StallCoordinator stalls = new StallCoordinator(3);

    /** PEs 0 and 1 have the given facts, and PE 2 has its own. Every report passes through its frame. */
    private StallCoordinator.Answer round(long stallOfLast, Set<Fact> facts, Set<Fact> factsOfLast) {
        for (int pe = 0; pe < 2; pe++) {
            assertThat(stalls.onReport(pe, StallReport.of(new StallReport(pe, facts, "here", "").toFrame())))
                    .isEmpty();
        }
        return StallCoordinator.Answer.of(stalls.onReport(2, new StallReport(stallOfLast, factsOfLast, "there", ""))
                .orElseThrow()
                .toFrame());
    }

    private List<Step> rounds(int count, Set<Fact> facts, Set<Fact> factsOfLast) {
        return IntStream.range(0, count)
                .mapToObj(_ -> round(0, facts, factsOfLast).step())
                .toList();
    }

    @Test
    void underTheCheckAnOverdueStandstillEndsTheJob() {
        Set<Fact> overdue = Set.of(Fact.CHECKING, Fact.OVERDUE);

        assertThat(round(0, overdue, overdue).step()).isEqualTo(Step.REPORT);
        assertThat(round(1, overdue, overdue).step()).isEqualTo(Step.REPORT);
        assertThat(round(1, overdue, overdue))
                .isEqualTo(new StallCoordinator.Answer(Step.END, "\n  PEs 0-1 wait here\n  PE 2 waits there"));
    }

    @Test
    void onePeThatIsNotOverduePreventsTheEnd() {
        assertThat(rounds(3, Set.of(Fact.CHECKING, Fact.OVERDUE), Set.of(Fact.CHECKING)))
                .containsExactly(Step.REPORT, Step.BUFFER_MORE, Step.BUFFER_MORE);
    }

    @Test
    void withoutTheCheckAStandstillIsNotedOnce() {
        assertThat(rounds(9, Set.of(Fact.OVERDUE), Set.of(Fact.OVERDUE)))
                .containsOnlyOnce(Step.NOTE)
                .doesNotContain(Step.END);
    }

    @Test
    void collectivesRunHandlersOnlyIfNoPeMayWaitForTheOutside() {
        Set<Fact> calling = Set.of(Fact.AWAITS_HANDLERS, Fact.AWAITS_ONLY_PES);

        assertThat(rounds(3, calling, Set.of())).doesNotContain(Step.RUN_HANDLERS);
        assertThat(rounds(2, calling, Set.of(Fact.AWAITS_ONLY_PES)))
                .containsExactly(Step.RUN_HANDLERS, Step.BUFFER_MORE);
    }
}
