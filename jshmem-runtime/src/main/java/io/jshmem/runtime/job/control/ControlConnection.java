package io.jshmem.runtime.job.control;

import java.net.InetAddress;

/** The server's end of an authenticated connection. Its methods never block, and any thread may call them. */
public interface ControlConnection {
    /**
     * Who is at the other end.
     *
     * @param isAgent whether the peer is a host's agent rather than a PE
     * @param number the PE's number, or the index of the agent's host
     * @param address the address that the peer connects from
     * @param serverAddress the server's address that the peer reached
     */
    record Client(boolean isAgent, int number, InetAddress address, InetAddress serverAddress) {
        /** Returns whether the peer runs on the same host as the server. */
        public boolean isOnServersHost() {
            return address.equals(serverAddress);
        }
    }

    Client client();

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
