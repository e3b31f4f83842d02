package io.jshmem.runtime.job.control;

import java.net.InetAddress;

/** The server's end of an authenticated connection. Its methods never block, and any thread may call them. */
public interface ControlConnection {
    /** Returns whether the peer is a host's agent rather than a PE. */
    boolean isAgent();

    /** Returns the PE's number, or the index of the agent's host. */
    int number();

    /** Returns the server's address that this peer reached. */
    InetAddress serverAddress();

    /** Returns the address that this peer connects from. */
    InetAddress address();

    /** Returns whether the peer runs on the same host as the server. */
    default boolean isOnServersHost() {
        return address().equals(serverAddress());
    }

    /**
     * Returns a connection that sends to all PEs behind the same relay as this one. It is the same object for each of
     * them.
     */
    default ControlConnection broadcastGroup() {
        return this;
    }

    /** Sends a frame, unless the connection is closed. */
    void send(ControlFrame frame);

    /** Closes the connection once the pending frames have been written. */
    void close();

    /** Receives the events of connections. Those of one connection arrive in order. */
    interface Handler {
        void onJoin(ControlConnection peer);

        void onFrame(ControlConnection peer, ControlFrame frame);

        void onClose(ControlConnection peer);
    }
}
