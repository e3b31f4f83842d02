package io.jshmem.runtime.profile.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jshmem.runtime.profile.TraceBatch.ClockOffset;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class ClockAlignmentTest {
    @Test
    void aClockThatMayBeTheCollectorsIsNotShifted() {
        assertThat(new ClockAlignment(new ClockOffset(0, -10, 500)).convert(77)).isEqualTo(77);
    }

    @Test
    void aDriftingClockIsFollowedForAnHourWithoutMovingEarlierTimes() {
        LongUnaryOperator offsetAt = timeNs -> -86_400_000_000_000L + timeNs / 20_000;
        Random random = new Random(1);
        ClockAlignment clock = new ClockAlignment(
                new ClockOffset(0, offsetAt.applyAsLong(0) - 100_000, offsetAt.applyAsLong(0) + 50_000));
        long previous = clock.convert(0);
        for (long nowNs = 100_000_000; nowNs < 3600_000_000_000L; nowNs += 100_000_000) {
            long offsetNs = offsetAt.applyAsLong(nowNs);
            clock.add(new ClockOffset(
                    nowNs, offsetNs - random.nextLong(50_000, 500_000), offsetNs + random.nextLong(50_000, 500_000)));

            assertThat(clock.convert(nowNs - 100_000_000)).isEqualTo(previous);
            previous = clock.convert(nowNs);
            assertThat(previous).isCloseTo(nowNs + offsetNs, within(400_000L));
        }
    }
}
