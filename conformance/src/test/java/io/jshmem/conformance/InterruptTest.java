package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Signal;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An interrupt neither ends a wait nor harms the job, and is kept for the program. */
class InterruptTest {
    @ParameterizedTest
    @CsvSource({"transport=shm, false", "transport=shm, true", "transport=net, false", "transport=net, true"})
    void everyWaitOutlastsInterrupts(String settings, boolean virtual) {
        CyclicBarrier interruptsSent = new CyclicBarrier(2);
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            for (Blocker blocker : Blocker.values()) {
                Blocker.Sides sides = blocker.prepare(shmem);
                if (shmem.myPe() == 0) {
                    interruptsSent.await();
                    sides.release().run();
                    continue;
                }
                FutureTask<Boolean> wait = new FutureTask<>(() -> {
                    Thread.currentThread().interrupt();
                    sides.block().run();
                    return Thread.currentThread().isInterrupted();
                });
                Thread waiter = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(wait);
                for (int i = 0; i < 10; i++) {
                    Thread.sleep(1);
                    waiter.interrupt();
                }
                assertThat(wait.isDone()).as("%s has ended early", blocker).isFalse();
                interruptsSent.await();
                assertThat(wait.get()).as("%s keeps the interrupt", blocker).isTrue();
            }
        });
    }

    /** A channel closes when an interrupted thread uses it, and waiting threads drive the network. */
    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=udp", "transport=tcp", "transport=net"})
    void transfersOutlastAStormOfInterrupts(String settings) {
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            CasePe pe = new CasePe(shmem);
            SymmetricLongArray data = pe.longs(20_000);
            FutureTask<Long> work = new FutureTask<>(() -> {
                for (int i = 0; i < 300; i++) {
                    data.put(1, new long[19_999], 0, 19_999, pe.next);
                    data.atomicFetchInc(0, pe.next);
                    shmem.quiet();
                }
                return data.get(0, pe.next);
            });
            Thread worker = Thread.ofPlatform().daemon().start(work);
            while (!work.isDone()) {
                worker.interrupt();
                LockSupport.parkNanos(20_000);
            }
            assertThat(work.get()).isEqualTo(300);
        });
    }

    @Test
    void anInterruptedThreadCanInitAndFinalize() {
        Thread.currentThread().interrupt();
        try {
            Shmem.run(shmem -> {
                Jobs.ring(shmem);
                shmem.heap().allocateLongs(1).asBuffer().putLong(0, 1);
            });
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=net"})
    void anInterruptedPeFinalizes(String settings) {
        Shmem.runThreads(2, Jobs.config(settings), shmem -> {
            Thread.currentThread().interrupt();
            Jobs.ring(shmem);
            shmem.close();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void lockInterruptiblyGivesUpAndLeavesTheLockUsable() {
        Shmem.runThreads(2, shmem -> {
            SymmetricLock lock = shmem.heap().allocateLock();
            assertThat(shmem.myPe() == 1 || lock.tryLock()).isTrue();
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(Thread.currentThread()::interrupt);
                assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
            }
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                lock.lock();
            }
            lock.unlock();
        });
    }

    @Test
    void interruptingTheCallerOfRunThreadsEndsTheJob() {
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> {
                    Signal never = shmem.heap().allocateSignal();
                    caller.interrupt();
                    never.waitUntil(Cmp.NE, 0);
                }))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }
}
