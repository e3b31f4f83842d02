package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.aggregate.LongAggregator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What aggregators need beyond the suite's usual jobs: loss, the smallest buffers, and failures. */
class AggregateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 3 | transport=udp udp.loss=0.05
            2 | 4 | shm.groups=2,1,1 udp.loss=0.05
            3 | 5 | transport=shm
            """)
    void drainFindsTheEndOfHandlersThatPush(int seed, int nPes, String settings) {
        String all = settings + " heap.size=1m aggregate.buffer=64 udp.seed=" + seed;
        Shmem.runThreads(nPes, Jobs.config(all), shmem -> {
            for (int round = 0; round < 10; round++) {
                AggregateCases.cascade(shmem.world(), 100L * seed + round);
            }
        });
    }

    @Test
    void aPushWaitsForAPeThatComputes() {
        AtomicLong pushed = new AtomicLong();
        AtomicBoolean enough = new AtomicBoolean();
        Shmem.runThreads(2, shmem -> {
            try (var items = LongAggregator.create(shmem.world(), (_, _) -> {})) {
                while (shmem.myPe() == 0 && !enough.get()) {
                    items.push(0, 1);
                    pushed.incrementAndGet();
                }
                for (long seen = 0; shmem.myPe() == 1 && (seen == 0 || seen != pushed.get()); Thread.sleep(100)) {
                    seen = pushed.get();
                    assertThat(seen * Long.BYTES).as("the bytes in buffers").isLessThan(3 << 20);
                }
                enough.set(true);
                items.drain();
            }
        });
    }

    @Test
    void aHandlerThatThrowsInADrainEndsTheJobWithItsException() {
        assertThatThrownBy(() -> Shmem.runThreads(3, shmem -> {
                    try (var items = LongAggregator.create(shmem.world(), (_, item) -> Math.floorDiv(1, item))) {
                        items.push(shmem.myPe(), shmem.myPe());
                        items.drain();
                    }
                }))
                .hasMessageStartingWith("PE 0 failed")
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void aDrainThatWasLeftByAnExceptionCannotBeHidden() {
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> {
                    var team = shmem.world().split(0, 0);
                    try (var items = LongAggregator.create(team, (_, item) -> Math.floorDiv(1, item))) {
                        items.push(shmem.myPe(), shmem.myPe());
                        items.drain();
                    } catch (ArithmeticException swallowed) {
                        assertThat(shmem.myPe()).isZero();
                    }
                }))
                .hasMessageContainingAll("a handler threw", "ArithmeticException");
    }
}
