package io.jshmem.runtime.stream;

import io.jshmem.spi.PeerRoute;

/** The routes that there are. */
public final class Routes {
    public static final PeerRoute MEMORY = new PeerRoute("shm", "shm");
    public static final PeerRoute UDP = new PeerRoute("udp", "udp");
    public static final PeerRoute TCP = new PeerRoute("tcp", "tcp");
    public static final PeerRoute BOTH = new PeerRoute("udp", "tcp");

    private Routes() {}
}
