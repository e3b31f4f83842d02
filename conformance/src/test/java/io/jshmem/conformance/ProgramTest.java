package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jshmem.Cmp;
import io.jshmem.Codec;
import io.jshmem.PeFailedException;
import io.jshmem.ReduceOp;
import io.jshmem.RunningJob;
import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.Team;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Jobs as a Java program uses them: with results, as objects, in try-with-resources and in tests. */
class ProgramTest {
    /** Says that it runs, and then waits for ever if it has an argument. */
    public static final class Talker {
        private Talker() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                IO.println("running");
                shmem.waitUntil(() -> args.length == 0);
            });
        }
    }

    @Test
    void callThreadsReturnsEachPesValue() {
        List<Long> sums = Shmem.callThreads(3, shmem -> {
            long sum = shmem.world().inclusiveScan(ReduceOp.SUM, 5L);
            return shmem.myPe() == 1 ? null : sum;
        });
        assertThat(sums).containsExactly(5L, null, 15L);
    }

    @Test
    void aValueMayBeLargerThanTheHeap() {
        List<Integer> hashes = Shmem.callThreads(3, Jobs.config("heap.size=1m shm.groups=2,1"), shmem -> {
            long[] values = Bytes.random(shmem.myPe()).longs(3 << 20).toArray();
            return Arrays.hashCode(shmem.world().broadcast(values, Codec.LONG_ARRAY, 2));
        });
        assertThat(hashes)
                .containsOnly(Arrays.hashCode(Bytes.random(2).longs(3 << 20).toArray()));
    }

    @Test
    void aFailedAssertionKeepsItsValuesAndNamesItsPe() {
        Throwable thrown = catchThrowable(() -> Shmem.testThreads(3, shmem -> assertEquals(0, shmem.myPe() / 2)));
        assertThat(thrown).isInstanceOfSatisfying(AssertionFailedError.class, failure -> {
            assertThat(failure.getExpected().getValue()).isEqualTo(0);
            assertThat(failure.getActual().getValue()).isEqualTo(1);
            assertThat(failure.getSuppressed()[0]).hasMessage("thrown on PE 2 of 3");
        });
    }

    @Test
    void aFailedAssumptionAndACheckedExceptionPassAsTheyAre() {
        assertThatThrownBy(() -> Shmem.testThreads(2, shmem -> assumeTrue(shmem.myPe() == 0)))
                .isInstanceOf(TestAbortedException.class);
        assertThatThrownBy(() -> Shmem.testThreads(1, _ -> {
                    throw new IOException("no file");
                }))
                .isInstanceOf(IOException.class);
    }

    @Test
    void anInterruptShowsWhereEachPeWaited() {
        Thread test = Thread.currentThread();
        Throwable thrown = catchThrowable(() -> Shmem.testThreads(2, shmem -> {
            var signal = shmem.heap().allocateSignal();
            if (shmem.myPe() == 0) {
                signal.waitUntil(Cmp.EQ, 1);
            }
            Thread.sleep(200);
            test.interrupt();
            Thread.sleep(60_000);
        }));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown.getSuppressed()[0]).hasMessage("PE 0 was here").hasStackTraceContaining("Signal.waitUntil");
        assertThat(thrown.getSuppressed()[1]).hasMessage("PE 1 was here").hasStackTraceContaining("ProgramTest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net", "check=true"})
    void anExceptionPassesOpenResourcesWhileOthersWaitInThem(String settings) {
        assertThatThrownBy(() -> Shmem.runThreads(3, Jobs.config(settings), shmem -> {
                    try (Team team = shmem.world().split(0, 0);
                            Messenger messenger = Messenger.create(shmem);
                            var _ = LongAggregator.create(team, (_, _) -> {})) {
                        switch (shmem.myPe()) {
                            case 0 -> team.barrier();
                            case 1 -> throw new IOException("no input");
                            default -> messenger.receive(0, 1);
                        }
                    } catch (IOException e) {
                        Thread.sleep(300);
                        throw e;
                    }
                }))
                .isInstanceOf(PeFailedException.class)
                .hasRootCauseMessage("no input");
    }

    @Test
    void closedTeamsAndMessengersGiveTheirMemoryBack() {
        // Together they would take 400 MiB, and a PE has 256 MiB for them.
        Shmem.runThreads(2, Jobs.config("heap.size=1m"), shmem -> {
            for (int i = 0; i < 100; i++) {
                try (Messenger messenger = Messenger.create(shmem, 4 << 20)) {
                    messenger.send(Payload.of(new int[] {i}), 0, 1 - shmem.myPe());
                    assertThat(messenger.receive(0, 1 - shmem.myPe()).payload().ints())
                            .containsExactly(i);
                }
            }
        });
    }

    @Test
    void aStartedJobCanBeWatchedAndCancelled() throws InterruptedException {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        ShmemJob job = ShmemJob.of(2, Talker.class).onOutput((line, pe) -> lines.add(pe + " " + line));
        try (RunningJob running = job.args("wait").start()) {
            assertThat(List.of(lines.take(), lines.take())).containsExactlyInAnyOrder("0 running", "1 running");
            assertThat(running.output()).isEqualTo("running\nrunning\n");
            assertThat(running.test()).isFalse();
            assertThatThrownBy(() -> running.await(Duration.ofMillis(1))).isInstanceOf(ShmemTimeoutException.class);

            running.cancel();

            assertThat(running.await().status()).isEqualTo(130);
            assertThat(running.onExit().join().failure()).contains("the job was cancelled");
            assertThat(running.test()).isTrue();
        }
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    void aStartedJobEndsByItselfOrWithItsBlock() {
        assertThat(ShmemJob.of(2, Talker.class).start().await().status()).isZero();
        RunningJob endless = ShmemJob.of(2, Talker.class).args("wait").start();
        endless.close();
        assertThat(endless.await(Duration.ZERO).status()).isEqualTo(130);
    }
}
