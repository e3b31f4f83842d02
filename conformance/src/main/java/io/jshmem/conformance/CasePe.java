package io.jshmem.conformance;

import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.locks.LockSupport;

/** One PE's state in a running case. What is allocated through it is freed when the case ends. */
final class CasePe {
    /** The work of one of several threads. */
    @FunctionalInterface
    interface Task {
        void run(int thread) throws Exception;
    }

    /** A round trip between hosts costs this many times more, at least, than one within a host. */
    private static final int NETWORK_COST = 25;

    final Shmem shmem;
    final SymmetricHeap heap;
    final Team world;
    final int me;
    final int n;
    /** The neighbours on a ring of all PEs. */
    final int next;

    final int previous;
    private final Deque<SymmetricArray<?, ?>> allocated = new ArrayDeque<>();

    CasePe(Shmem shmem) {
        this.shmem = shmem;
        this.heap = shmem.heap();
        this.world = shmem.world();
        this.me = shmem.myPe();
        this.n = shmem.nPes();
        this.next = (me + 1) % n;
        this.previous = (me + n - 1) % n;
    }

    <A extends SymmetricArray<A, J>, J> A allocate(ArrayKind<A, J> kind, long length) {
        A array = kind.allocate(heap, length);
        allocated.push(array);
        return array;
    }

    SymmetricLongArray longs(long length) {
        return allocate(ArrayKind.LONG, length);
    }

    Signal signal() {
        return longs(1).signal(0);
    }

    void barrier() {
        shmem.barrierAll();
    }

    /** Returns how often to repeat something that waits for another PE: in full on shared memory, less on a network. */
    int rounds(int onSharedMemory) {
        return shmem.transport().equals("shm") ? onSharedMemory : Math.ceilDiv(onSharedMemory, NETWORK_COST);
    }

    /** Spends a moment outside the library, as a program that computes does, and leaves the core to other PEs. */
    static void compute() {
        LockSupport.parkNanos(200_000);
    }

    /** Runs a task on several threads at once, and throws as soon as one does. */
    static void inThreads(Thread.Builder builder, int count, Task task)
            throws InterruptedException, ExecutionException {
        CompletionService<Integer> finished = new ExecutorCompletionService<>(builder::start);
        for (int i = 0; i < count; i++) {
            int thread = i;
            var unused = finished.submit(() -> {
                task.run(thread);
                return thread;
            });
        }
        for (int i = 0; i < count; i++) {
            finished.take().get();
        }
    }

    static void inThreads(int count, Task task) throws InterruptedException, ExecutionException {
        inThreads(Thread.ofPlatform().daemon(), count, task);
    }

    void release() {
        barrier();
        allocated.forEach(heap::free);
    }
}
