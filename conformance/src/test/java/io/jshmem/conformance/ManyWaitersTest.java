package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.Codec;
import io.jshmem.Pending;
import io.jshmem.Shmem;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.Signal;
import io.jshmem.Team;
import io.jshmem.aggregate.Rpc;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many threads or teams that wait at once must not take a platform thread each, nor lose a wake-up. */
class ManyWaitersTest {
    private static final int THREADS = 20_000;

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=tcp"})
    void eachVirtualThreadGetsItsOwnReplyAndMessage(String settings) {
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            try (var next = Rpc.create(shmem.world(), Codec.LONG, Codec.LONG, value -> value + 1);
                    Messenger messenger = Messenger.create(shmem)) {
                if (shmem.myPe() == 0) {
                    CasePe.inThreads(Thread.ofVirtual(), THREADS, thread -> {
                        long[] received = new long[1];
                        messenger.receive(Payload.of(received), thread, 1);
                        Pending<Long> reply = next.call(received[0], 1);
                        assertThat(thread % 2 == 0 ? reply.await() : reply.await(Duration.ofMinutes(1)))
                                .isEqualTo(3L * thread + 1);
                    });
                } else {
                    for (int thread = THREADS - 1; thread >= 0; thread--) {
                        messenger.send(Payload.of(new long[] {3L * thread}), thread, 0);
                    }
                }
                next.drain();
            }
        });
    }

    @Test
    void sleepingWaitersHearOfACloseAndOfTheirLimit() {
        Shmem.runThreads(2, shmem -> {
            Signal done = shmem.heap().allocateLongs(1).signal(0);
            var unanswered = Rpc.create(shmem.world(), Codec.LONG, Codec.LONG, value -> value);
            if (shmem.myPe() == 0) {
                CountDownLatch timedOut = new CountDownLatch(100);
                CasePe.inThreads(Thread.ofVirtual(), 101, thread -> {
                    if (thread == 100) {
                        timedOut.await();
                        unanswered.discard();
                        return;
                    }
                    Pending<Long> reply = unanswered.call(1L, 1);
                    assertThatThrownBy(() -> reply.await(Duration.ofMillis(20)))
                            .isInstanceOf(ShmemTimeoutException.class);
                    timedOut.countDown();
                    assertThatThrownBy(reply::await).hasMessageContaining("closed");
                });
                done.add(1, 1);
            } else {
                done.waitUntil(Cmp.EQ, 1);
                unanswered.discard();
            }
        });
    }

    /** The thread that has the turn to poll cannot touch the other's buffer. */
    @Test
    void aSleepingThreadStillMovesItsConfinedSend() {
        Shmem.runThreads(2, shmem -> {
            try (Messenger messenger = Messenger.create(shmem)) {
                if (shmem.myPe() == 1) {
                    messenger.receive(Payload.of(new byte[4 << 20]), 0, 0);
                    messenger.send(Payload.of(new long[] {7}), 1, 0);
                    messenger.send(Payload.of(new long[] {7}), 0, 0);
                    return;
                }
                CasePe.inThreads(Thread.ofVirtual(), 2, thread -> {
                    try (Arena arena = Arena.ofConfined()) {
                        if (thread == 1) {
                            Thread.sleep(50);
                            Pending<?> _ = messenger.startSend(Payload.of(arena.allocate(4 << 20)), 0, 1);
                        }
                        long[] answer = new long[1];
                        messenger.receive(Payload.of(answer), thread, 1);
                        assertThat(answer).containsExactly(7);
                    }
                });
            }
        });
    }

    @Test
    void closingManyTeamsTakesFewThreads() {
        assertThat(Jobs.succeed(Jobs.processes(2, CloseTeams.class, "transport=shm"))
                        .lines()
                        .map(Integer::valueOf))
                .singleElement()
                .satisfies(threads -> assertThat(threads).isLessThan(40));
    }

    /** PE 0 closes its teams before PE 1 does, and in the opposite order. */
    static final class CloseTeams {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                List<Team> teams = Stream.generate(() -> shmem.world().split(0, 0))
                        .limit(300)
                        .toList();
                if (shmem.myPe() == 0) {
                    teams.forEach(Team::close);
                    IO.println(Thread.getAllStackTraces().size());
                }
                shmem.barrierAll();
                teams.reversed().forEach(Team::close);
            });
        }
    }

    @Test
    void aBarrierRunsTheHandlersOfEachOfManyTeams() {
        Shmem.runThreads(2, shmem -> {
            List<Rpc<Long, Long>> calls = Stream.generate(
                            () -> Rpc.create(shmem.world().split(0, 0), Codec.LONG, Codec.LONG, value -> -value))
                    .limit(30)
                    .toList();
            for (int i = 0; shmem.myPe() == 0 && i < calls.size(); i++) {
                assertThat(calls.get(i).call((long) i, 1).await()).isEqualTo(-i);
            }
            shmem.barrierAll();
        });
    }
}
