package io.jshmem.launcher.remote;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Measures how long the other side has said nothing. It counts ticks, not time, so a pause of our own blames nobody. */
final class HeartbeatTimer {
    static final Duration TICK = Duration.ofMillis(500);

    private final AtomicLong ticks = new AtomicLong();
    private long mostTicks = Long.MAX_VALUE;

    HeartbeatTimer(Duration limit) {
        lowerTo(limit);
    }

    /** Lowers the limit. Only the thread that ticks may call this. */
    void lowerTo(Duration limit) {
        mostTicks = Math.min(mostTicks, Math.max(2, limit.dividedBy(TICK)));
    }

    void heard() {
        ticks.set(0);
    }

    /** Counts a tick, and returns whether the limit has passed. */
    boolean tick() {
        return ticks.incrementAndGet() > mostTicks;
    }
}
