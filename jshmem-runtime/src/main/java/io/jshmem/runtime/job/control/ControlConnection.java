package io.jshmem.runtime.job.control;

import java.net.InetAddress;

/** The serving end of a connection that has proved the secret. Its methods never block, and suit any thread. */
public interface ControlConnection {
    /** Tells a host's agent from a PE. */
    boolean isAgent();

    /** Returns the PE's number, or the index of the agent's host. */
    int number();

    /** Returns the server's address that this peer reached. */
    InetAddress serverAddress();

    /** Returns the address that this peer calls from. */
    InetAddress address();

    /** Returns whether the peer called one of its own host's addresses. */
    default boolean isOnServersHost() {
        return address().equals(serverAddress());
    }

    /** Returns a peer that sends to this one and to all that share its relay, and is the same for each of them. */
    default ControlConnection withNeighbours() {
        return this;
    }

    /** Sends a frame, unless the connection is closed. */
    void send(ControlFrame frame);

    /** Closes the connection after what has been sent. */
    void close();

    /** Hears of peers, in each peer's own order. */
    interface Handler {
        void onJoin(ControlConnection peer);

        void onFrame(ControlConnection peer, ControlFrame frame);

        void onClose(ControlConnection peer);
    }
}
