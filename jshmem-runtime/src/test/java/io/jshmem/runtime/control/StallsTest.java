package io.jshmem.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.control.StallReport.Fact;
import io.jshmem.runtime.control.Stalls.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StallsTest {
    private final Stalls stalls = new Stalls(3);

    /** PEs 0 and 1 have the given facts, and PE 2 has its own. Every report passes through its frame. */
    private Stalls.Answer round(long stallOfLast, Set<Fact> facts, Set<Fact> factsOfLast) {
        for (int pe = 0; pe < 2; pe++) {
            assertThat(stalls.onReport(pe, StallReport.of(new StallReport(pe, facts, "waits here").toFrame())))
                    .isEmpty();
        }
        return Stalls.Answer.of(stalls.onReport(2, new StallReport(stallOfLast, factsOfLast, "waits there"))
                .orElseThrow()
                .toFrame());
    }

    private List<Step> rounds(int count, Set<Fact> facts, Set<Fact> factsOfLast) {
        return IntStream.range(0, count)
                .mapToObj(_ -> round(0, facts, factsOfLast).step())
                .toList();
    }

    @Test
    void aDeadlockTakesTwoCensusesOfOneStall() {
        Set<Fact> stuck = Set.of(Fact.CHECKING, Fact.IDLE, Fact.STUCK);

        assertThat(rounds(2, stuck, stuck)).containsExactly(Step.REPORT, Step.CENSUS);
        assertThat(round(1, stuck, stuck).step()).isEqualTo(Step.REPORT);
        assertThat(round(1, stuck, stuck).step()).isEqualTo(Step.CENSUS);
        assertThat(round(1, stuck, stuck))
                .isEqualTo(new Stalls.Answer(
                        Step.END, "deadlock: every PE is blocked for good.\n  PEs 0-1 wait here\n  PE 2 waits there"));
    }

    @Test
    void onePeThatCanActPreventsTheEnd() {
        assertThat(rounds(9, Set.of(Fact.CHECKING, Fact.STUCK), Set.of(Fact.CHECKING)))
                .doesNotContain(Step.END);
    }

    @Test
    void withoutTheCheckADeadlockIsNotedOnce() {
        Set<Fact> stuck = Set.of(Fact.OVERDUE, Fact.IDLE, Fact.STUCK);

        assertThat(rounds(9, stuck, stuck)).containsOnlyOnce(Step.NOTE).doesNotContain(Step.END);
    }

    @Test
    void aWorkingThreadPreventsTheNote() {
        assertThat(rounds(9, Set.of(Fact.OVERDUE, Fact.IDLE), Set.of(Fact.OVERDUE)))
                .doesNotContain(Step.NOTE);
    }
}
