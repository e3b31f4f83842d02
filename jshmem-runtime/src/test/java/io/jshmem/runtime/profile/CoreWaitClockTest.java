package io.jshmem.runtime.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreWaitClockTest {
    @ParameterizedTest
    @CsvSource({"20000, 1.0", "1000000, 0.6", "100000000, 0.01"})
    void theBoundsHoldTheTruthAndAreCloseForLongStretches(long longestNs, double widestShare) {
        Random random = new Random(longestNs);
        AtomicLong withoutCoreNs = new AtomicLong();
        long nowNs = 0;
        long whileComputingNs = 0;
        try (CoreWaitClock clock = new CoreWaitClock(nowNs, withoutCoreNs::get)) {
            for (int i = 0; i < 10_000; i++) {
                long lengthNs = 1 + random.nextLong(longestNs);
                long lostNs = random.nextLong(lengthNs);
                boolean computing = i % 2 == 0;
                nowNs += lengthNs;
                withoutCoreNs.addAndGet(lostNs);
                whileComputingNs += computing ? lostNs : 0;
                clock.advance(nowNs, computing);
            }
            clock.advance(nowNs + 1_000_000, false);

            assertThat(whileComputingNs).isBetween(clock.atLeastNs, clock.atMostNs);
            assertThat(clock.atMostNs - clock.atLeastNs).isLessThan((long) (widestShare * nowNs / 2));
        }
    }
}
