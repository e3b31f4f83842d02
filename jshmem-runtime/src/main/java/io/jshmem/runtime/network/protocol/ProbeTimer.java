package io.jshmem.runtime.network.protocol;

/**
 * Decides when to probe a peer that owes an answer. UDP detects a lost datagram only when the next one arrives. Without a
 * probe, the next one after the last of a burst is a heartbeat, 100 ms later.
 */
final class ProbeTimer {
    private static final long FIRST_PROBE_NS = 300_000;
    private static final long LAST_PROBE_NS = 400_000_000;

    private final long firstProbeNs;
    private long quietNs;
    private long probeAfterNs;
    private long silentNs;

    /** Answers take longer when PEs share cores, and early probes would only add to the load. */
    ProbeTimer(int pesPerCore) {
        this.firstProbeNs = Math.min(LAST_PROBE_NS, FIRST_PROBE_NS * Math.ceilDiv((long) pesPerCore * pesPerCore, 4));
        this.probeAfterNs = firstProbeNs;
    }

    /** Something was sent or answered, so there is no cause to probe yet. */
    void onActivity() {
        quietNs = 0;
        probeAfterNs = firstProbeNs;
    }

    void onSignOfLife() {
        silentNs = 0;
    }

    /** Advances the timer, and tells whether to probe. The interval between probes doubles each time. */
    boolean isProbeDue(long elapsedNs) {
        silentNs += elapsedNs;
        quietNs += elapsedNs;
        if (quietNs < probeAfterNs) {
            return false;
        }
        quietNs = 0;
        probeAfterNs = Math.min(LAST_PROBE_NS, 2 * probeAfterNs);
        return true;
    }

    /** Returns how long the peer has given no sign of life. */
    long silentNs() {
        return silentNs;
    }
}
