package io.jshmem.runtime.core;

import org.jspecify.annotations.Nullable;

/**
 * What a kind of network costs, for the choices that depend on it. All PEs of a job have the same.
 *
 * @param spins how many polls take about 30 microseconds
 * @param yields how many polls with a yield take a few milliseconds
 * @param roundBytes how many bytes the network moves in the time of one more round of messages
 */
public record NetworkCosts(int spins, int yields, long roundBytes) {
    /** Each poll and each send is a system call. A round takes about 15 microseconds, at 4 GB/s. */
    public static final NetworkCosts SOCKETS = new NetworkCosts(64, 1024, 64 << 10);

    /** A poll only reads memory. A round takes about 1.5 microseconds, at 10 GB/s. */
    public static final NetworkCosts KERNEL_BYPASS = new NetworkCosts(384, 4096, 16 << 10);

    /** Returns the costs of a PE's network. A PE without one makes no choice that depends on them. */
    public static NetworkCosts of(@Nullable Transport transport) {
        return transport == null ? SOCKETS : transport.costs();
    }
}
