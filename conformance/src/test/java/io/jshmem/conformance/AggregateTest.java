package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.jshmem.Codec;
import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.Aggregator;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @CsvSource({"false, 400000", "true, 10000"})
    void aPushWaitsForAPeThatComputes(boolean eager, long mostItems) {
        AtomicLong pushed = new AtomicLong();
        AtomicBoolean enough = new AtomicBoolean();
        Shmem.runThreads(2, shmem -> {
            try (var items = LongAggregator.create(shmem.world(), (_, _) -> {})) {
                while (shmem.myPe() == 0 && !enough.get()) {
                    items.push(0, 1);
                    pushed.incrementAndGet();
                    if (eager) {
                        items.progress();
                    }
                }
                for (long seen = 0; shmem.myPe() == 1 && (seen == 0 || seen != pushed.get()); Thread.sleep(100)) {
                    seen = pushed.get();
                    assertThat(seen).as("the items in buffers").isLessThan(mostItems);
                }
                enough.set(true);
                items.drain();
            }
        });
    }

    @Test
    void aPushToTheOwnPeWaitsForAHandlerOnAnotherThread() {
        Shmem.runThreads(1, shmem -> {
            AtomicLong pushed = new AtomicLong();
            AtomicLong pushedMeanwhile = new AtomicLong();
            Semaphore entered = new Semaphore(0);
            try (var items = LongAggregator.create(shmem.world(), (_, item) -> {
                if (item == 1) {
                    entered.release();
                    pushedMeanwhile.set(awaitRest(pushed));
                }
            })) {
                Thread pusher = Thread.ofPlatform().start(() -> {
                    entered.acquireUninterruptibly();
                    while (pushed.incrementAndGet() < 1_000_000) {
                        items.push(0, 0);
                    }
                });
                items.push(1, 0);
                items.progress();
                pusher.join();
                items.drain();
            }
            assertThat(pushedMeanwhile).hasValueLessThan(400_000);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void itemsThatAHandlerSendsOffOneByOneTakeNoWholeBatchEach(int target) {
        int count = 20_000;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        AtomicLong allocated = new AtomicLong();
        Semaphore pushed = new Semaphore(0);
        List<Integer> handled = new ArrayList<>();
        Shmem.runThreads(2, shmem -> {
            try (Aggregator<Integer> items = Aggregator.create(shmem.world(), Codec.INT, (self, item) -> {
                if (item >= 0) {
                    handled.add(item);
                    return;
                }
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < count; i++) {
                    self.push(i, target);
                    self.progress();
                }
                allocated.set(threads.getCurrentThreadAllocatedBytes() - before);
                pushed.release();
            })) {
                if (shmem.myPe() == 0) {
                    items.push(-1, 0);
                } else {
                    pushed.acquire();
                }
                items.drain();
            }
        });
        assertThat(handled).isEqualTo(IntStream.range(0, count).boxed().toList());
        assertThat(allocated).hasValueLessThan(count * 2048L);
    }

    @Test
    void itemsThatTheHandlerPutsOffHoldUpNoPush() {
        Shmem.runThreads(1, shmem -> {
            AtomicBoolean ready = new AtomicBoolean();
            AtomicLong handled = new AtomicLong();
            try (var items = LongAggregator.create(shmem.world(), (self, item) -> {
                if (item < 0) {
                    ready.set(true);
                } else if (ready.get()) {
                    handled.incrementAndGet();
                } else {
                    self.push(item, 0);
                }
            })) {
                for (long item = 200_000; item >= -1; item--) {
                    items.push(item, 0);
                }
                while (!ready.get()) {
                    items.progress();
                }
                items.drain();
            }
            assertThat(handled).hasValue(200_001);
        });
    }

    @Test
    void itemsLargerThanABatchWaitForPesThatCompute() {
        AtomicLong pushed = new AtomicLong();
        Shmem.runThreads(4, shmem -> {
            try (var items = Aggregator.create(shmem.world(), Codec.STRING, (_, _) -> {})) {
                for (int pe = 1; shmem.myPe() == 0 && pe < 4; pe++) {
                    pushed.incrementAndGet();
                    items.push("x".repeat(8 << 20), pe);
                }
                assertThat(shmem.myPe() == 1 ? awaitRest(pushed) : 1).isOne();
                items.drain();
            }
        });
    }

    @Test
    @Timeout(60)
    void aHandlerWaitsForWhatItHasPushedToAnotherAggregator() {
        int count = 40;
        Semaphore away = new Semaphore(0);
        Semaphore looked = new Semaphore(0);
        AtomicLong asked = new AtomicLong();
        AtomicLong askedMeanwhile = new AtomicLong();
        AtomicLong answered = new AtomicLong();
        Shmem.runThreads(2, shmem -> {
            byte[] answer = new byte[1 << 20];
            var twin = shmem.world().split(0, 0);
            try (var answers = Aggregator.create(twin, Codec.BYTE_ARRAY, (_, _) -> answered.incrementAndGet());
                    var questions = LongAggregator.create(shmem.world(), (_, _) -> {
                        asked.incrementAndGet();
                        answers.push(answer, 1);
                    })) {
                if (shmem.myPe() == 0) {
                    away.acquire();
                    for (int i = 0; i < count; i++) {
                        questions.push(i, 0);
                    }
                    questions.progress();
                    askedMeanwhile.set(asked.get());
                    looked.release();
                } else {
                    away.release();
                    looked.acquire();
                }
                questions.drain();
                answers.drain();
            }
        });
        assertThat(askedMeanwhile).hasValueBetween(1, count - 1);
        assertThat(answered).hasValue(count);
    }

    /** Returns a count once it is above 0 and has stopped growing. */
    private static long awaitRest(AtomicLong count) {
        long seen = 0;
        while (seen == 0 || seen != count.get()) {
            seen = count.get();
            new CompletableFuture<>()
                    .completeOnTimeout(seen, 400, TimeUnit.MILLISECONDS)
                    .join();
        }
        return seen;
    }

    @Test
    void manySmallBatchesWaitForAPeThatRunsNoHandlers() {
        List<Long> handled = Shmem.callThreads(2, shmem -> {
            AtomicLong count = new AtomicLong();
            try (var items = Aggregator.create(shmem.world(), Codec.INT, (_, _) -> count.incrementAndGet())) {
                for (int i = 0; i < 5000 && shmem.myPe() == 0; i++) {
                    items.push(i, 1);
                    items.progress();
                }
                shmem.world().reduce(ReduceOp.SUM, 1L);
                items.drain();
            }
            return count.get();
        });
        assertThat(handled).containsExactly(0L, 5000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allocate", "free", "active set", "finalize"})
    void aPeAnswersFromItsHeapWhileItWaitsIn(String call) {
        Shmem.runThreads(2, shmem -> {
            SymmetricLongArray table = shmem.heap().allocateLongs(1);
            SymmetricLongArray other = shmem.heap().allocateLongs(1);
            table.fill(42);
            var lookup = Rpc.create(shmem.world(), Codec.INT, Codec.LONG, index -> table.getLocal(index));
            if (shmem.myPe() == 0) {
                assertThat(lookup.call(0, 1).await()).isEqualTo(42);
            }
            switch (call) {
                case "allocate" -> shmem.heap().allocateInts(1);
                case "free" -> shmem.heap().free(other);
                case "active set" -> shmem.activeSet(0, 0, 2, other).barrier();
                default -> shmem.close();
            }
        });
    }

    @Test
    void aHandlerThatThrowsInAnAwaitLeavesTheCollectiveWhole() {
        Shmem.runThreads(2, shmem -> {
            var items = LongAggregator.create(shmem.world(), (_, item) -> Math.floorDiv(1, item));
            for (int round = 0; round < 20; round++) {
                if (shmem.myPe() == 0) {
                    items.push(0, 0);
                } else {
                    Thread.sleep(10);
                }
                Pending<long[]> sum = shmem.world().startReduce(ReduceOp.SUM, new long[] {round});
                Throwable thrown = catchThrowable(() -> {
                    sum.await();
                    items.progress();
                });
                assertThat(thrown instanceof ArithmeticException).isEqualTo(shmem.myPe() == 0);
                assertThat(sum.await()).containsExactly(2L * round);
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
