package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jshmem.GlobalExitException;
import io.jshmem.JobAbortedException;
import io.jshmem.PeFailedException;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricLongArray;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a failure or a global exit on one PE reaches the others and the caller. */
class FailureTest {
    static Stream<Arguments> everyWaitOnBothTransports() {
        return Stream.of("transport=shm", "transport=net")
                .flatMap(settings -> Stream.of(Blocker.values()).map(blocker -> Arguments.of(settings, blocker)));
    }

    @ParameterizedTest
    @MethodSource("everyWaitOnBothTransports")
    void aFailureEndsEveryKindOfWaitAndReachesTheCallerWithItsPe(String settings, Blocker blocker) throws Exception {
        IOException thrown = new IOException("disk on fire");
        CompletableFuture<Throwable> seenByWaiter = new CompletableFuture<>();
        CountDownLatch waiting = new CountDownLatch(1);
        assertThatThrownBy(() -> Shmem.runThreads(2, Jobs.config(settings), shmem -> {
                    Blocker.Sides sides = blocker.prepare(shmem);
                    if (shmem.myPe() == 0) {
                        waiting.await();
                        Thread.sleep(10);
                        throw thrown;
                    }
                    waiting.countDown();
                    seenByWaiter.complete(catchThrowableOfType(RuntimeException.class, sides.block()::run));
                }))
                .isInstanceOfSatisfying(
                        PeFailedException.class,
                        failed -> assertThat(failed.pe()).isZero())
                .cause()
                .isSameAs(thrown);
        assertThat(seenByWaiter.get())
                .isInstanceOf(JobAbortedException.class)
                .hasMessageContainingAll("PE 0", "disk on fire");
    }

    @Test
    void aFailureEndsPesThatSleepOrSpinOnTheirHeap() throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(3);
        assertThatThrownBy(() -> Shmem.runThreads(3, shmem -> {
                    try {
                        SymmetricLongArray flag = shmem.heap().allocateLongs(1);
                        assertThat(shmem.myPe()).isLessThan(2);
                        Thread.sleep(shmem.myPe() == 0 ? Long.MAX_VALUE : 0);
                        while (flag.getLocal(0) == 0) {
                            Thread.onSpinWait();
                        }
                    } finally {
                        ended.countDown();
                    }
                }))
                .isInstanceOfSatisfying(
                        PeFailedException.class,
                        failed -> assertThat(failed.pe()).isEqualTo(2))
                .hasCauseInstanceOf(AssertionError.class);
        ended.await();
    }

    @ParameterizedTest
    @CsvSource({"transport=shm, 0", "transport=shm, 2", "transport=net, 1"})
    void aPeThatSkipsACollectiveAndFinalizesIsNamed(String settings, int leaver) {
        assertThatThrownBy(() -> Shmem.runThreads(3, Jobs.config(settings), shmem -> {
                    if (shmem.myPe() != leaver) {
                        shmem.barrierAll();
                    }
                }))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("PE " + leaver + " finalized");
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net"})
    void aGlobalExitEndsAThreadJobButNotTheJvm(String settings) {
        AtomicInteger wentOn = new AtomicInteger();
        IntConsumer job = status -> Shmem.runThreads(3, Jobs.config(settings), shmem -> {
            if (shmem.myPe() == 1) {
                shmem.globalExit(status);
            } else {
                shmem.barrierAll();
            }
            wentOn.incrementAndGet();
        });
        job.accept(0);
        assertThat(catchThrowableOfType(GlobalExitException.class, () -> job.accept(7))
                        .status())
                .isEqualTo(7);
        assertThat(wentOn).hasValue(0);
    }

    @Test
    void aGlobalExitEndsALoneJobButNotTheJvm() {
        Shmem.run(shmem -> shmem.globalExit(0));
        GlobalExitException exit =
                catchThrowableOfType(GlobalExitException.class, () -> Shmem.run(shmem -> shmem.globalExit(7)));
        assertThat(exit.status()).isEqualTo(7);
        assertThatThrownBy(() -> {
                    try (Shmem shmem = Shmem.init()) {
                        shmem.globalExit(3);
                    }
                })
                .isInstanceOf(GlobalExitException.class)
                .hasNoSuppressedExceptions();
        assertThat(Shmem.isInitialized()).isFalse();
    }

    @Test
    void aLoneJobPassesOnWhatItsProgramThrows() {
        IOException checked = new IOException("gone");
        assertThatThrownBy(() -> Shmem.run(shmem -> {
                    throw checked;
                }))
                .isInstanceOf(ShmemException.class)
                .hasCause(checked);
        assertThatThrownBy(() -> Shmem.run(shmem -> shmem.heap().allocateInts(1).getLocal(1)))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(Shmem.isInitialized()).isFalse();
    }

    @Test
    void splitsWithDifferentArgumentsThrowOnEveryPe() {
        Shmem.runThreads(3, shmem -> {
            boolean odd = shmem.myPe() == 2;
            Expect.refused(
                    IllegalArgumentException.class, () -> shmem.world().splitStrided(0, 1, odd ? 2 : 3), "differ");
            Expect.refused(IllegalArgumentException.class, () -> shmem.world().split2d(odd ? 2 : 3), "differ");
            Jobs.ring(shmem);
        });
    }

    @Test
    void twoThreadsInCollectivesOfOneTeamAreTold() {
        CountDownLatch told = new CountDownLatch(1);
        Shmem.runThreads(2, shmem -> {
            if (shmem.myPe() == 1) {
                told.await();
                shmem.syncAll();
                return;
            }
            CasePe.inThreads(2, thread -> {
                try {
                    shmem.syncAll();
                } catch (IllegalStateException second) {
                    assertThat(second).hasMessageContaining("two threads");
                    told.countDown();
                }
            });
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, 129})
    void anImpossibleNumberOfPesIsRefused(int nPes) {
        assertThatThrownBy(() -> Shmem.runThreads(nPes, Jobs::ring))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("" + nPes);
    }
}
