package io.jshmem.runtime.network;

import java.util.IdentityHashMap;
import java.util.concurrent.locks.LockSupport;

/** The program's threads that are parked until the network has news. */
final class ParkedThreads {
    /** Of the maps that allocate nothing for an entry, this is the one in the JDK. */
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
