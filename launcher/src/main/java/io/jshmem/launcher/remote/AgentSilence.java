package io.jshmem.launcher.remote;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Measures how long the other side has said nothing. It counts ticks, not time, so a pause of our own blames nobody. */
final class AgentSilence {
    static final Duration TICK = Duration.ofMillis(500);

    private final long mostTicks;
    private final AtomicLong ticks = new AtomicLong();

    AgentSilence(Duration limit) {
        mostTicks = Math.max(2, limit.dividedBy(TICK));
    }

    void heard() {
        ticks.set(0);
    }

    /** Counts a tick, and returns whether the limit has passed. */
    boolean tick() {
        return ticks.incrementAndGet() > mostTicks;
    }
}
