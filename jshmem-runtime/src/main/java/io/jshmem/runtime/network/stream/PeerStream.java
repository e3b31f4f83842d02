package io.jshmem.runtime.network.stream;

import io.jshmem.Shmem.Route;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes to and from one peer, in order and without loss. No call waits, and only one thread calls at a time. */
public interface PeerStream {
    /** The most that the first buffer of a write holds. */
    int MAX_HEAD = 64 << 10;

    /**
     * Takes as many of the bytes as there is room for, perhaps none, and sends them without another call. They are in two
     * direct buffers, so that data can leave the heap in one packet with its header. Either may be empty. What is left in
     * them must be offered again before anything else.
     *
     * @param more how many bytes are certain to follow
     */
    void write(ByteBuffer head, ByteBuffer body, long more);

    /** Moves bytes that have arrived into a direct buffer. */
    void read(ByteBuffer bytes);

    /** Signals that the peer seems to be waiting, so the last packet may have been lost. */
    default void probeForLoss() {}

    /** Asks a stream that is {@link ConnectionState#OVER_BUDGET} to open despite the memory budget. */
    default void forceOpen() {}

    ConnectionState state();

    /** Returns the last error of the stream's socket, or an empty string. */
    default String lastError() {
        return "";
    }

    /** Returns the route of the bytes, or null until it is known, which needs answers from the peer. */
    @Nullable
    Route route();
}
