package io.jshmem.launcher.remote;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Measures how long the peer has been silent. It counts ticks rather than time, so that a pause of this process does
 * not cause a timeout.
 */
final class HeartbeatTimer {
    static final Duration TICK = Duration.ofMillis(500);

    private final AtomicLong ticks = new AtomicLong();
    private long maxTicks = Long.MAX_VALUE;

    HeartbeatTimer(Duration timeout) {
        lowerTo(timeout);
    }

    /** Lowers the limit. Only the thread that ticks may call this. */
    void lowerTo(Duration timeout) {
        maxTicks = Math.min(maxTicks, Math.max(2, timeout.dividedBy(TICK)));
    }

    void reset() {
        ticks.set(0);
    }

    /** Counts a tick, and returns whether the limit has passed. */
    boolean tick() {
        return ticks.incrementAndGet() > maxTicks;
    }
}
