package io.jshmem.runtime.host;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.DatagramChannel;

/** Asks the kernel's routing table, by connecting a datagram socket. That sends nothing. */
public final class Routes {
    /** Any port will do. */
    private static final int PORT = 9;

    private Routes() {}

    /** Tells whether this host has a route from one of its addresses to a peer. */
    public static boolean exists(InetAddress own, InetAddress peer) throws IOException {
        try (DatagramChannel socket = open()) {
            socket.bind(canSend(own, peer) ? new InetSocketAddress(own, 0) : null);
            try {
                socket.connect(new InetSocketAddress(peer, PORT));
                return true;
            } catch (SocketException unreachable) {
                return false;
            }
        }
    }

    /**
     * Tells whether a socket must be bound to send to a peer from this address. Others stay unbound, because a TCP socket that is bound
     * before it connects shares its port with no other, and a large job would run out of ports.
     */
    public static boolean needsBinding(InetAddress own, InetAddress peer) {
        if (!canSend(own, peer)) {
            return false;
        }
        try (DatagramChannel socket = open()) {
            socket.connect(new InetSocketAddress(peer, PORT));
            return !((InetSocketAddress) socket.getLocalAddress()).getAddress().equals(own);
        } catch (IOException noRouteWithoutASource) {
            return true;
        }
    }

    private static boolean canSend(InetAddress own, InetAddress peer) {
        return !own.isLoopbackAddress() && (own instanceof Inet4Address) == (peer instanceof Inet4Address);
    }

    /** An interrupt would close a blocking channel. */
    private static DatagramChannel open() throws IOException {
        DatagramChannel socket = DatagramChannel.open();
        socket.configureBlocking(false);
        return socket;
    }
}
