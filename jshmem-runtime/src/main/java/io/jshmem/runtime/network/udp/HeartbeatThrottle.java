package io.jshmem.runtime.network.udp;

/**
 * Suppresses most repeats of an unchanged report. Aeron sends a heartbeat and a status message on each idle stream 30 times
 * per second, which wakes both ends and overloads a host that has many PEs per core.
 */
final class HeartbeatThrottle {
    /** Enough repeats that random loss is unlikely to drop them all. */
    private static final int SENT_AT_FIRST = 5;

    private static final int THEN_ONE_IN = 32;

    private long lastContent = -1;
    private int repeats;

    /** Tells whether a report with this content should be sent. */
    boolean isWorthSending(long content) {
        repeats = content == lastContent ? repeats + 1 : 0;
        lastContent = content;
        return repeats < SENT_AT_FIRST || repeats % THEN_ONE_IN == 0;
    }
}
