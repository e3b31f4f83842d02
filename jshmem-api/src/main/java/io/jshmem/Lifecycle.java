package io.jshmem;

import io.jshmem.spi.RuntimeProvider;
import java.util.ServiceLoader;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Reference-counted initialization: keeps the {@link Shmem} that {@code init} returns, per process or per thread. */
final class Lifecycle {
    private record ThreadPe(Shmem shmem, Thread thread) {}

    private static final ReentrantLock LOCK = new ReentrantLock();

    /** The PE of a {@code runThreads} thread, and of the threads that it starts. */
    private static final InheritableThreadLocal<@Nullable ThreadPe> THREAD_PE = new InheritableThreadLocal<>();

    private static volatile @Nullable Shmem processPe;

    private Lifecycle() {}

    static RuntimeProvider runtime() {
        return ServiceLoader.load(RuntimeProvider.class, Lifecycle.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ShmemException("the runtime is missing: depend on io.jshmem:jshmem-runtime"));
    }

    static @Nullable Shmem current() {
        ThreadPe bound = THREAD_PE.get();
        // A pool's thread can outlive the job in which it was started.
        Shmem shmem = bound != null && (bound.shmem.isOpen() || isThreadPe()) ? bound.shmem : processPe;
        return shmem != null && shmem.isOpen() ? shmem : null;
    }

    private static boolean isThreadPe() {
        ThreadPe bound = THREAD_PE.get();
        return bound != null && bound.thread == Thread.currentThread();
    }

    static Shmem init(ShmemConfig config) {
        LOCK.lock();
        try {
            Shmem shmem = current();
            if (shmem == null || !shmem.retain()) {
                if (isThreadPe()) {
                    throw new IllegalStateException(
                            "a PE of runThreads cannot init again after its last close; call runThreads again");
                }
                shmem = new Shmem(runtime().start(config.settings()));
                processPe = shmem;
            }
            return shmem;
        } finally {
            LOCK.unlock();
        }
    }

    static Shmem startPes() {
        LOCK.lock();
        try {
            Shmem shmem = current();
            if (shmem == null) {
                shmem = init(ShmemConfig.defaults());
                shmem.core.finishAtExit(shmem::finish);
            }
            return shmem;
        } finally {
            LOCK.unlock();
        }
    }

    static void bindThread(Shmem shmem) {
        THREAD_PE.set(new ThreadPe(shmem, Thread.currentThread()));
    }
}
