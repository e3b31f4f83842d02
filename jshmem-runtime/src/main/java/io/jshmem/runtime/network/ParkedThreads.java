package io.jshmem.runtime.network;

import java.util.IdentityHashMap;
import java.util.concurrent.locks.LockSupport;

/** The application threads that are parked until the network makes progress. */
final class ParkedThreads {
    /** IdentityHashMap is the JDK's only map of this kind that does not allocate for each entry. */
    private final IdentityHashMap<Thread, Boolean> threads = new IdentityHashMap<>();

    private volatile boolean any;

    synchronized void add() {
        threads.put(Thread.currentThread(), true);
        any = true;
    }

    synchronized void remove() {
        threads.remove(Thread.currentThread());
        any = !threads.isEmpty();
    }

    void wakeAll() {
        if (any) {
            synchronized (this) {
                threads.forEach((thread, _) -> LockSupport.unpark(thread));
                threads.clear();
                any = false;
            }
        }
    }
}
