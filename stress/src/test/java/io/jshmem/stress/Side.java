package io.jshmem.stress;

import io.jshmem.Shmem;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One PE of a two-PE job that lives as long as the JVM that jcstress forks.
 *
 * @param cells the memory that the races take their elements from
 */
record Side(Shmem shmem, SymmetricLongArray cells, SymmetricLock lock) {
    /** Each race has two elements, on different cache lines. */
    static final int SECOND = 8;

    /** Far more than the races that jcstress has under way at once. */
    private static final int SLOTS = 1 << 17;

    private static final AtomicInteger TAKEN = new AtomicInteger();
    private static final List<CompletableFuture<Side>> STARTED =
            List.of(new CompletableFuture<>(), new CompletableFuture<>());

    static {
        Thread.ofPlatform().daemon().start(Side::runJob);
    }

    static Side of(int pe) {
        return STARTED.get(pe).join();
    }

    /** Returns an index at which, and {@link #SECOND} after which, the PEs hold 0. */
    static long freshIndex(Side... sides) {
        long index = 2L * SECOND * Math.floorMod(TAKEN.getAndIncrement(), SLOTS);
        for (Side side : sides) {
            side.cells.setLocal(index, 0);
            side.cells.setLocal(index + SECOND, 0);
        }
        return index;
    }

    private static void runJob() {
        try {
            Shmem.runThreads(2, shmem -> {
                SymmetricHeap heap = shmem.heap();
                STARTED.get(shmem.myPe())
                        .complete(new Side(shmem, heap.allocateLongs(2L * SECOND * SLOTS), heap.allocateLock()));
                Thread.sleep(Long.MAX_VALUE);
            });
        } catch (RuntimeException e) {
            STARTED.forEach(side -> side.completeExceptionally(e));
        }
    }
}
