package io.jshmem.runtime.network.stream;

import java.io.IOException;
import java.util.List;

/** One PE's end of a network. It has no thread, and only one thread calls at a time. */
public interface StreamTransport extends AutoCloseable {
    /** How long a connection may take to open before it is considered blocked. TCP repeats its SYN after 1 s. */
    long CONNECT_TIMEOUT_NS = 2_000_000_000L;

    /** Enough to repay a system call. */
    int SOCKET_BATCH_BYTES = 30 << 10;

    /** Receives a transport's events. It is called only from within the transport's own methods. */
    interface Listener {
        /** Bytes from a PE may be available. Every poll repeats this event until they are read. */
        void onReadable(int pe);

        /** Bytes that the stream to a PE had taken are lost, and that stream is now {@link ConnectionState#BROKEN}. */
        default void onLoss(int pe) {}

        void onWarning(NetworkWarning warning, int pe);

        /** There is work for {@link StreamTransport#doHousekeeping}. */
        void requestHousekeeping();
    }

    /** Starts to serve, given every PE's address. */
    void start(List<EndpointAddress> addresses, Listener listener) throws IOException;

    /** Returns the one stream to a PE, which starts to connect at the first call. */
    PeerStream stream(int pe);

    /**
     * Polls for incoming data and runs timers. Tells whether it did any work itself, so that more may follow.
     *
     * @param spinning whether the caller will poll again at once if it finds nothing, so that this need not poll every
     *     socket. Otherwise it may skip only sockets that would wake a sleeping thread, and only briefly
     */
    boolean poll(long nowNs, boolean spinning);

    /** Does the work that an interrupt would break. The progress thread calls it on request, and once per second. */
    default void doHousekeeping() {}

    /** Arranges that a sleeping thread wakes when a poll has work. Tells whether a timer needs a poll soon regardless. */
    boolean prepareForSleep();

    /** Returns how many bytes of small operations are worth a send, so that the peer applies them while the next are written. */
    default int batchBytes() {
        return SOCKET_BATCH_BYTES;
    }

    /** Returns the value of the setting {@code transport} that chooses this transport. */
    String name();

    TrafficCounters traffic();

    @Override
    void close() throws IOException;
}
