package io.jshmem.runtime.network.stream;

import java.io.IOException;
import java.util.List;

/** One PE's end of a network. It has no thread, and only one thread calls at a time. */
public interface StreamTransport extends AutoCloseable {
    /** How long a way to a peer may take to open before it is thought to be closed. TCP asks again after 1 s. */
    long PATIENCE_NS = 2_000_000_000L;

    /** Hears a carrier's news, inside the carrier's own calls. */
    interface Listener {
        /** Bytes from a PE may be waiting. Polls go on saying so until they are read. */
        void onReadable(int pe);

        void onNotice(NetworkWarning notice, int pe);

        /** There is work for {@link StreamTransport#doChores}. */
        void onChores();
    }

    /** Starts to serve, given every PE's address. */
    void start(List<EndpointAddress> addresses, Listener listener) throws IOException;

    /** Returns the one stream to a PE, which starts to connect at the first call. */
    PeerStream stream(int pe);

    /**
     * Looks for arrivals and runs timers. Tells whether it did work of its own, so that there may be more.
     *
     * @param spinning whether the caller will poll again at once if it finds nothing, so that this need not look
     *     everywhere. Otherwise it may leave out only what would wake a sleeping thread, and not for long
     */
    boolean poll(long nowNs, boolean spinning);

    /** Does what an interrupt would break. The network's own thread calls it when asked, and once a second. */
    default void doChores() {}

    /** Arranges that a sleeping thread wakes when a poll has work. Tells whether a timer needs a poll soon regardless. */
    boolean prepareForSleep();

    /** Returns the value of the setting {@code transport} that chooses this transport. */
    String name();

    TrafficCounters traffic();

    @Override
    void close() throws IOException;
}
