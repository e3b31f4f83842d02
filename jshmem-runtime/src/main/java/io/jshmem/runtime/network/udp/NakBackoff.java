package io.jshmem.runtime.network.udp;

import io.aeron.driver.FeedbackDelayGenerator;

/**
 * When a receiver asks for lost data: at once, and then ever less often. Behind a full queue the answer takes milliseconds,
 * and each request in the meantime would add another copy to that queue.
 */
final class NakBackoff implements FeedbackDelayGenerator {
    private static final long FIRST_RETRY_NS = 500_000;
    private static final long LAST_RETRY_NS = 8_000_000;

    private long retryNs = FIRST_RETRY_NS;

    @Override
    public long generateDelayNs() {
        retryNs = FIRST_RETRY_NS;
        return 0;
    }

    @Override
    public long retryDelayNs() {
        long delayNs = retryNs;
        retryNs = Math.min(LAST_RETRY_NS, 2 * retryNs);
        return delayNs;
    }
}
