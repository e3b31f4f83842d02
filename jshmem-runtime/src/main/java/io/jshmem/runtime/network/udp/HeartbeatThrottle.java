package io.jshmem.runtime.network.udp;

/**
 * Thins out a report that says the same again and again. Aeron sends a heartbeat and a status message on each idle stream
 * 30 times a second, which wakes both ends, and swamps a host that has many PEs to a core.
 */
final class HeartbeatThrottle {
    /** So many are not all lost by chance. */
    private static final int SENT_AT_FIRST = 5;

    private static final int THEN_ONE_IN = 32;

    private long said = -1;
    private int times;

    /** Tells whether a report with this content should leave. */
    boolean isWorthSending(long content) {
        times = content == said ? times + 1 : 0;
        said = content;
        return times < SENT_AT_FIRST || times % THEN_ONE_IN == 0;
    }
}
