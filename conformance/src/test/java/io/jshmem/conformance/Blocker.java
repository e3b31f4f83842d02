package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.time.Duration;

/** Each way in which a PE can wait for another, so that a test can try them all. PE 1 waits, and PE 0 releases it. */
enum Blocker {
    BARRIER,
    WAIT_UNTIL,
    WAIT_ANY,
    TEST_LOOP,
    SIGNAL,
    LOCK,
    SMALL_REDUCTION,
    LARGE_BROADCAST,
    ALLOCATION,
    SPLIT,
    NEW_ACTIVE_SET;

    /**
     * A wait and what ends it.
     *
     * @param block what PE 1 calls
     * @param release what PE 0 calls
     */
    record Sides(Runnable block, Runnable release) {
        Sides(Runnable collective) {
            this(collective, collective);
        }
    }

    /** Allocates what the wait needs. Collective. */
    Sides prepare(Shmem shmem) {
        SymmetricLongArray flag = shmem.heap().allocateLongs(1);
        SymmetricLongArray large = shmem.heap().allocateLongs(50_000);
        SymmetricLock lock = shmem.heap().allocateLock();
        if (shmem.myPe() == 0) {
            lock.lock();
        }
        shmem.barrierAll();
        Runnable setFlag = () -> flag.atomicSet(0, 1, 1);
        return switch (this) {
            case BARRIER -> new Sides(shmem::barrierAll);
            case WAIT_UNTIL -> new Sides(() -> flag.waitUntil(0, Cmp.EQ, 1), setFlag);
            case WAIT_ANY -> new Sides(() -> flag.waitUntilAny(Cmp.EQ, 1, Duration.ofDays(1)), setFlag);
            case TEST_LOOP ->
                new Sides(
                        () -> {
                            while (!flag.test(0, Cmp.EQ, 1)) {
                                Thread.yield();
                            }
                        },
                        setFlag);
            case SIGNAL ->
                new Sides(
                        () -> flag.signal(0).waitUntil(Cmp.EQ, 1),
                        () -> flag.signal(0).set(1, 1));
            case LOCK -> new Sides(lock::lock, lock::unlock);
            case SMALL_REDUCTION ->
                new Sides(() -> Expect.equal(2, shmem.world().reduce(ReduceOp.SUM, 1), "the sum"));
            case LARGE_BROADCAST -> new Sides(() -> shmem.world().broadcast(large, large, 0));
            case ALLOCATION -> new Sides(() -> shmem.heap().allocateLongs(300_000));
            case SPLIT -> new Sides(() -> shmem.world().split(0, 0));
            case NEW_ACTIVE_SET ->
                new Sides(() -> shmem.activeSet(0, 0, 2, flag).barrier());
        };
    }
}
