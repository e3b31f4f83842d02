package io.jshmem.runtime.core;

import io.jshmem.Shmem.Route;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.util.List;

/** The way to the PEs whose heaps are not mapped here. */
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

    /** Parks for at most this long, or until something moves. Tells whether something did, so that more is likely. */
    boolean park(long durationNs);

    /** Returns what carries the traffic to a PE, and connects to it if that is the way to know. */
    Route route(int pe);

    /** Tells whether an operation of this PE may still be on its way. */
    boolean isSending();

    /** Waits until all that was sent has arrived, and every fault that this PE has run into is found and told to the user. */
    void settle();

    /** Returns the name that {@link io.jshmem.Shmem#transport} gives this network. */
    String name();

    /** Says how many bytes this PE has sent, and by what, for the statistics. */
    String describeTraffic();

    long retransmissions();

    @Override
    void close();
}
