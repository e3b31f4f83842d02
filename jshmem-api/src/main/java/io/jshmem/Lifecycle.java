package io.jshmem;

import io.jshmem.spi.RuntimeProvider;
import java.util.ServiceLoader;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The counted init: which {@link Shmem} a call to {@code init} finds. It holds the library's only static state. */
final class Lifecycle {
    private static final ReentrantLock LOCK = new ReentrantLock();

    /** The PE of a {@code runThreads} thread, and of the threads that it starts. */
    private static final InheritableThreadLocal<@Nullable Shmem> THREAD_PE = new InheritableThreadLocal<>();

    private static volatile @Nullable Shmem processPe;

    private Lifecycle() {}

    static RuntimeProvider runtime() {
        return ServiceLoader.load(RuntimeProvider.class, Lifecycle.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ShmemException("the runtime is missing: depend on io.jshmem:jshmem-runtime"));
    }

    static @Nullable Shmem current() {
        Shmem shmem = THREAD_PE.get();
        if (shmem == null || !shmem.isOpen()) {
            shmem = processPe;
        }
        return shmem != null && shmem.isOpen() ? shmem : null;
    }

    static Shmem init(ShmemConfig config) {
        LOCK.lock();
        try {
            Shmem shmem = current();
            if (shmem == null || !shmem.retain()) {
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
                Runtime.getRuntime().addShutdownHook(new Thread(shmem::close, "jshmem-finalize"));
            }
            return shmem;
        } finally {
            LOCK.unlock();
        }
    }

    static void bindThread(Shmem shmem) {
        THREAD_PE.set(shmem);
    }
}
