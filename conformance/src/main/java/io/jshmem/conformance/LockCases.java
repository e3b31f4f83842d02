package io.jshmem.conformance;

import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.concurrent.TimeUnit;

/** The job-wide lock. */
final class LockCases extends CaseGroup {

    LockCases() {
        add("lock.counter", pe -> counter(pe, 1, pe.rounds(1000), 1), "shmem_set_lock", "shmem_clear_lock");
        add("lock.excludesThreads", pe -> counter(pe, 3, pe.rounds(150), 1));
        add("lock.tryLock", LockCases::tryLock, "shmem_test_lock");
        add("lock.everyWayIn", pe -> counter(pe, 1, pe.rounds(400), 4));
        add("lock.waiterIsNotOvertaken", LockCases::notOvertaken);
        add("lock.misuse", LockCases::misuse);
    }

    /** Counts under the lock, which each thread takes in the first {@code ways} of four ways in turn. */
    private static void counter(CasePe pe, int threads, int each, int ways) throws Exception {
        SymmetricLongArray count = pe.longs(1);
        SymmetricLock lock = pe.heap.allocateLock();
        CasePe.inThreads(threads, thread -> {
            for (int i = 0; i < each; i++) {
                switch ((i + pe.me) % ways) {
                    case 0 -> lock.lock();
                    case 1 -> lock.lockInterruptibly();
                    case 2 -> Expect.that(lock.tryLock(1, TimeUnit.MINUTES), "the lock comes within a minute");
                    default -> pe.shmem.waitUntil(lock::tryLock);
                }
                incrementAndUnlock(count, pe.n - 1, lock);
            }
        });
        pe.heap.free(lock);
        Expect.equal((long) threads * each * pe.n, count.get(0, pe.n - 1), "the count");
    }

    static void incrementAndUnlock(SymmetricLongArray count, int pe, SymmetricLock lock) {
        try {
            count.put(0, count.get(0, pe) + 1, pe);
        } finally {
            lock.unlock();
        }
    }

    private static void tryLock(CasePe pe) throws InterruptedException {
        SymmetricLock lock = pe.heap.allocateLock();
        SymmetricLock other = pe.heap.allocateLock();
        for (int holder = 0; holder < pe.n; holder++) {
            Expect.that(pe.me != holder || lock.tryLock(), "a free lock is taken");
            pe.barrier();
            if (pe.me != holder) {
                Expect.that(!lock.tryLock(), "a held lock is refused");
                Expect.that(!lock.tryLock(1, TimeUnit.MILLISECONDS), "a held lock is refused after a time");
                Expect.that(other.tryLock(1, TimeUnit.MINUTES), "another lock is free meanwhile");
                other.unlock();
            }
            pe.barrier();
            if (pe.me == holder) {
                lock.unlock();
            }
            pe.barrier();
        }
        pe.heap.free(other);
        pe.heap.free(lock);
    }

    /**
     * A holder that unlocks and at once locks again gets in line behind a PE that waits. No call tells when the other has
     * arrived, so the holder gives it longer each time, and fails only if it overtakes it every time.
     */
    private static void notOvertaken(CasePe pe) throws InterruptedException {
        SymmetricLongArray served = pe.longs(1);
        SymmetricLock lock = pe.heap.allocateLock();
        if (pe.me == 0) {
            lock.lock();
        }
        pe.barrier();
        if (pe.me == 0) {
            for (int pause = 10; served.getLocal(0) < pe.n - 1; pause *= 4) {
                Expect.that(pause < 10_000, "the waiting PEs are served before the holder's next turn");
                Thread.sleep(pause);
                lock.unlock();
                lock.lock();
            }
        } else {
            lock.lock();
            served.atomicInc(0, 0);
        }
        lock.unlock();
        pe.heap.free(lock);
    }

    private static void misuse(CasePe pe) throws Exception {
        SymmetricLock lock = pe.heap.allocateLock();
        Expect.refused(IllegalMonitorStateException.class, lock::unlock, "PE " + pe.me);
        Expect.refused(UnsupportedOperationException.class, lock::newCondition);
        lock.lock();
        try {
            Expect.illegalState(lock::lock, "not reentrant");
            CasePe.inThreads(1, thread -> {
                Expect.that(!lock.tryLock(), "another thread of the holder's PE is refused");
                Expect.refused(IllegalMonitorStateException.class, lock::unlock);
            });
        } finally {
            lock.unlock();
        }
        pe.heap.free(lock);
        Expect.illegalState(lock::lock, "freed");
        Expect.illegalState(lock::tryLock, "freed");
    }
}
