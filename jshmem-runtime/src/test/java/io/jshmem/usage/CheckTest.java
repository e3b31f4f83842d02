package io.jshmem.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemException;
import io.jshmem.ShmemProgram;
import io.jshmem.Signal;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each finding of {@code check}, with a faulty program. */
@Tag("system")
class CheckTest {
    private static final ShmemConfig CHECK = ShmemConfig.defaults().withCheck(true);
    private static final ShmemConfig IMPATIENT = CHECK.with("stall.seconds", "1");

    private static AbstractThrowableAssert<?, ?> finding(ShmemConfig config, ShmemProgram program) {
        return assertThatThrownBy(() -> Shmem.runThreads(3, config, program))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("(CheckTest.java:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "udp"})
    void differentCollectives(String transport) {
        finding(CHECK.withTransport(transport), shmem -> {
                    if (shmem.myPe() == 2) {
                        shmem.world().reduce(ReduceOp.SUM, 1L);
                    } else {
                        shmem.barrierAll();
                    }
                })
                .hasMessageContainingAll(
                        "PE 0: barrier or sync, in Shmem.barrierAll at",
                        "PE 2: reduce SUM of 1 longs, in Team.reduce at");
    }

    @Test
    void aCollectiveInTheBackgroundDoesNotMakeItsPeAWaitingOne() {
        Shmem.runThreads(2, IMPATIENT, shmem -> {
            Signal go = shmem.heap().allocateSignal();
            if (shmem.myPe() == 1) {
                assertThat(go.waitUntil(Cmp.EQ, 1)).isEqualTo(1);
            }
            var barrier = shmem.world().startBarrier();
            if (shmem.myPe() == 0) {
                Thread.sleep(2500);
                go.set(1, 1);
            }
            barrier.await();
        });
    }

    @Test
    void differentRoots() {
        finding(CHECK, shmem -> {
                    SymmetricLongArray data = shmem.heap().allocateLongs(4);
                    shmem.world().broadcast(data, data, shmem.myPe() == 1 ? 1 : 0);
                })
                .hasMessageContainingAll(
                        "PE 0: broadcast of 4 longs from root 0", "PE 1: broadcast of 4 longs from root 1");
    }

    @Test
    void differentOperators() {
        finding(CHECK, shmem -> {
                    SymmetricLongArray data = shmem.heap().allocateLongs(4);
                    shmem.world().reduce(shmem.myPe() == 1 ? ReduceOp.MAX : ReduceOp.SUM, data, data);
                })
                .hasMessageContainingAll("PE 0: reduce SUM of 4 longs", "PE 1: reduce MAX of 4 longs");
    }

    @Test
    void differentLengthsEvenIfOneIsZero() {
        finding(CHECK, shmem -> {
                    SymmetricLongArray data = shmem.heap().allocateLongs(4).slice(0, shmem.myPe() == 2 ? 0 : 4);
                    shmem.world().inclusiveScan(ReduceOp.SUM, data, data);
                })
                .hasMessageContainingAll("PE 0: inclusive scan SUM of 4 longs", "PE 2: inclusive scan SUM of 0 longs");
    }

    @Test
    void finalizeWhileOthersAreInABarrier() {
        finding(CHECK, shmem -> {
                    if (shmem.myPe() != 1) {
                        shmem.barrierAll();
                    }
                })
                .hasMessageContainingAll("PE 0: barrier or sync", "PE 1: finalize");
    }

    @ParameterizedTest
    @CsvSource({"shm, lock", "udp, lock", "shm, lockInterruptibly"})
    void everyPeBlockedForGood(String transport, String call) {
        finding(IMPATIENT.withTransport(transport), shmem -> {
                    SymmetricLongArray flag = shmem.heap().allocateLongs(1);
                    SymmetricLock lock = shmem.heap().allocateLock();
                    if (shmem.myPe() == 0) {
                        lock.lock();
                    }
                    shmem.barrierAll();
                    if (shmem.myPe() == 0) {
                        flag.waitUntil(0, Cmp.NE, 0);
                    } else if (shmem.myPe() == 1 && call.equals("lock")) {
                        lock.lock();
                    } else if (shmem.myPe() == 1) {
                        lock.lockInterruptibly();
                    }
                })
                .hasMessageContainingAll(
                        "deadlock",
                        "raise stall.seconds",
                        "PE 0 waits in SymmetricLongArray.waitUntil at",
                        "PE 1 waits in SymmetricLock." + call + " at",
                        "PE 2 waits in finalize");
    }

    @Test
    void aWaitShorterThanTheStallTimeIsNoDeadlock() {
        Shmem.runThreads(2, CHECK, shmem -> {
            SymmetricLongArray flag = shmem.heap().allocateLongs(1);
            if (shmem.myPe() == 0) {
                Thread.ofPlatform().start(() -> {
                    try {
                        Thread.sleep(1500);
                    } catch (InterruptedException e) {
                        return;
                    }
                    flag.put(0, 7, 1);
                });
            } else {
                flag.waitUntil(0, Cmp.NE, 0);
                flag.put(0, 7, 0);
            }
            assertThat(flag.waitUntil(0, Cmp.NE, 0)).isEqualTo(7);
        });
    }

    @Test
    void aDestroyTellsOfAnEarlierQuiet() {
        Shmem.runThreads(2, CHECK, shmem -> {
            SymmetricLongArray data = shmem.heap().allocateLongs(1);
            var team = shmem.world().split(0, 0);
            data.put(0, 1, 1 - shmem.myPe());
            shmem.syncAll();
            shmem.quiet();
            team.destroy();
            assertThat(data.getLocal(0)).isOne();
        });
    }

    @Test
    void aTeamThatIsDestroyedInTheBackgroundIsNoSyncOfTheProgram() {
        Shmem.runThreads(2, CHECK, shmem -> {
            SymmetricLongArray flag = shmem.heap().allocateLongs(1);
            var team = shmem.world().split(0, 0);
            Thread.sleep(200L * shmem.myPe());
            team.close();
            if (shmem.myPe() == 0) {
                flag.put(0, 1, 1);
            } else {
                Thread.sleep(200);
                assertThat(flag.getLocal(0)).isOne();
            }
            Thread.sleep(400L * (1 - shmem.myPe()));
        });
    }

    @Test
    void nonblockingOperationsWaitForTheirQuiet() {
        Shmem.runThreads(1, CHECK, shmem -> {
            SymmetricLongArray data = shmem.heap().allocateLongs(3);
            data.setLocal(0, new long[] {1, 2, 3}, 0, 3);
            long[] fetched = new long[2];
            long[] source = {9};
            data.getNbi(0, fetched, 0, 1, 0);
            data.atomicFetchAddNbi(1, 10, fetched, 1, 0);
            data.putNbi(2, source, 0, 1, 0);
            long[] early = data.toArray();
            long[] fetchedEarly = fetched.clone();
            shmem.quiet();
            assertThat(early).containsExactly(1, 2, 3);
            assertThat(fetchedEarly).containsExactly(0, 0);
            assertThat(fetched).containsExactly(1, 2);
            assertThat(data.toArray()).containsExactly(1, 12, 9);
        });
    }

    @Test
    void aVirtualThreadThatWaitsIsNamed() {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            finding(IMPATIENT, shmem -> {
                        Signal never = shmem.heap().allocateSignal();
                        assertThat(IntStream.range(0, 100_000).parallel().max()).hasValue(99_999);
                        pool.submit(() -> 1).get();
                        Thread.ofVirtual().start(() -> {}).join();
                        FutureTask<Long> waiting = new FutureTask<>(() -> never.waitUntil(Cmp.EQ, 1));
                        Thread.ofVirtual().start(waiting);
                        waiting.get();
                    })
                    .hasMessageContainingAll("deadlock", "PEs 0-2 wait in Signal.waitUntil", "a value EQ 1; it is 0");
        }
    }

    @Test
    void aDelayedPutStillArrivesWithoutAQuiet() {
        Shmem.runThreads(2, CHECK, shmem -> {
            SymmetricLongArray flag = shmem.heap().allocateLongs(1);
            flag.putNbi(0, new long[] {5}, 0, 1, 1 - shmem.myPe());
            assertThat(flag.waitUntil(0, Cmp.NE, 0)).isEqualTo(5);
        });
    }
}
