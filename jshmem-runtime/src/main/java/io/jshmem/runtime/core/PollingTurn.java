package io.jshmem.runtime.core;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets one of many waiting virtual threads poll, while the others sleep until their operation completes or the turn passes to
 * them. Otherwise polling would cost more than the operations do.
 */
final class PollingTurn {
    /** All sleepers together wake about once in this time. */
    private static final long POLL_INTERVAL_NS = 100_000;

    private final SequencedSet<Thread> sleepers = new LinkedHashSet<>();
    private @Nullable Thread poller;

    /** Takes the turn if it is free, and tells whether the calling thread has it. If not, it is in line for it, and may park. */
    synchronized boolean tryTake() {
        Thread caller = Thread.currentThread();
        if (poller == null) {
            poller = caller;
            sleepers.remove(caller);
        } else if (poller != caller) {
            sleepers.add(caller);
        }
        return poller == caller;
    }

    /**
     * Returns how long a thread in line may sleep. It must poll now and then, since it may have operations on memory that only it can
     * touch, and the poller may be in a handler.
     */
    synchronized long sleepNs() {
        return sleepers.size() * POLL_INTERVAL_NS;
    }

    /** Gives up the turn or the place in line, and sees that another waiter polls. */
    synchronized void leave() {
        Thread caller = Thread.currentThread();
        sleepers.remove(caller);
        if (poller == caller) {
            poller = null;
        }
        if (poller == null && !sleepers.isEmpty()) {
            // The latest to come is the least likely to complete soon, so the turn changes hands seldom.
            LockSupport.unpark(sleepers.getLast());
        }
    }
}
