package io.jshmem.runtime.host;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One PE's listeners for SIGUSR1 and SIGUSR2. */
public final class UserSignalListeners implements AutoCloseable {
    /**
     * Signals within this time count as one, because a scheduler may signal a PE, its agent and the launcher at once,
     * and the last two forward it.
     */
    private static final long DUPLICATE_WINDOW_NS = 1_000_000_000;

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private long lastSignalNs = System.nanoTime() - DUPLICATE_WINDOW_NS;

    public synchronized void add(Runnable listener) {
        if (listeners.isEmpty()) {
            OsSignals.listenForWarnings(this::onSignal);
        }
        listeners.add(listener);
    }

    /** The JVM's handler stays, so that a later signal is still harmless. */
    @Override
    public void close() {
        listeners.clear();
    }

    private void onSignal() {
        if (isNewSignal()) {
            listeners.forEach(listener ->
                    Thread.ofPlatform().daemon().name("jshmem-signal").start(listener));
        }
    }

    private synchronized boolean isNewSignal() {
        long nowNs = System.nanoTime();
        boolean isNew = nowNs - lastSignalNs >= DUPLICATE_WINDOW_NS;
        lastSignalNs = isNew ? nowNs : lastSignalNs;
        return isNew;
    }
}
