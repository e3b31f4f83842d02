package io.jshmem.runtime.core;

import io.jshmem.Shmem.Route;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The network transport to the PEs whose heaps are not mapped into this process. */
public interface Transport extends AutoCloseable {
    /** Returns what other PEs need to reach this one. */
    byte[] address();

    /** Starts to serve, given every PE's address, how the transport's own calls wait, and how many PEs share a core. */
    void start(List<byte[]> addresses, Waiter waiter, int pesPerCore) throws IOException;

    /** Returns a new stream of operations, which takes world PE numbers. */
    ContextCore createContext();

    /** Sends and receives once unless another thread is doing so, and tells whether anything arrived. */
    boolean progress();

    /** Says that the calling thread will not call {@link #progress} for a while. */
    void handOver();

    /** Parks for at most this long, or until there is traffic. Returns true if there was, since more is then likely. */
    boolean park(long durationNs);

    /** Returns the transports that carry the traffic to a PE, connecting to it first if necessary. */
    Route route(int pe);

    /** Tells whether an operation of this PE may still be in flight. */
    boolean isSending();

    /**
     * Waits until all that was sent has arrived, and every network fault that this PE has met is reported to the user.
     */
    void settle();

    /** Returns the name that {@link io.jshmem.Shmem#transport} gives this network. */
    String name();

    NetworkCosts costs();

    /** Returns facts about the network that its name does not give, such as libfabric's provider. */
    Map<String, String> details();

    /** Describes how many bytes this PE has sent over each transport, for the statistics. */
    String describeTraffic();

    long retransmissions();

    @Override
    void close();
}
