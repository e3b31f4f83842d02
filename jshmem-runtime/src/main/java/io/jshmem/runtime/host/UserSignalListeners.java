package io.jshmem.runtime.host;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One PE's listeners for SIGUSR1. */
public final class UserSignalListeners implements AutoCloseable {
    /** A scheduler may signal a PE, its agent and the launcher at once, and the last two pass it on. */
    private static final long ECHO_NS = 1_000_000_000;

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private long heardNs = System.nanoTime() - ECHO_NS;

    public synchronized void add(Runnable listener) {
        if (listeners.isEmpty()) {
            OsSignals.listen("USR1", this::onSignal);
        }
        listeners.add(listener);
    }

    /** The JVM's handler stays, so that a later signal is still harmless. */
    @Override
    public void close() {
        listeners.clear();
    }

    private void onSignal() {
        if (isNews()) {
            listeners.forEach(listener ->
                    Thread.ofPlatform().daemon().name("jshmem-signal").start(listener));
        }
    }

    private synchronized boolean isNews() {
        long nowNs = System.nanoTime();
        boolean news = nowNs - heardNs >= ECHO_NS;
        heardNs = news ? nowNs : heardNs;
        return news;
    }
}
