package io.jshmem.runtime.network.stream;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends what fits a datagram by UDP, and the rest by TCP. Where one of these rails is blocked, the other carries everything. */
public final class MultiRailTransport implements StreamTransport {
    /** From this size on, TCP is as fast as a datagram, whatever the MTU. */
    private static final int MAX_DATAGRAM = 8192;

    /** The most that the UDP transport adds to each datagram. */
    private static final int DATAGRAM_HEADER = 32;

    /**
     * Each poll of a rail is a system call. So a spinning thread polls the rail that delivered last, and polls the other
     * only at these intervals: one while nothing arrives, and one while the first rail keeps delivering.
     */
    private static final long IDLE_GAP_NS = 5_000;

    private static final long BUSY_GAP_NS = 20_000;

    /**
     * The more datagrams have arrived in a row, the less likely TCP is next. So each one lengthens the interval between
     * polls of TCP by a small share of its own cost. Data that then arrives by TCP is delayed once, by at most 100
     * microseconds.
     */
    private static final long GAP_PER_DATAGRAM_NS = 100;

    private static final int MAX_STREAK = 1000;

    private static final long SHORT_TIMEOUT_NS = 50_000_000;
    private static final long LONG_TIMEOUT_NS = 10 * CONNECT_TIMEOUT_NS;

    private final Set<InetAddress> withTcp = new HashSet<>();
    private final Set<InetAddress> withUdp = new HashSet<>();
    private final Set<InetAddress> withoutTcp = new HashSet<>();
    private final StreamTransport udp;
    private final StreamTransport tcp;
    private final int myPe;

    /** Where a run's header is joined to the head of a write, so that they leave in one packet. */
    final ByteBuffer joined = ByteBuffer.allocateDirect(MultiRailStream.HEADER + PeerStream.MAX_HEAD);

    long nowNs;

    private List<EndpointAddress> addresses = List.of();
    private @Nullable MultiRailStream[] streams = new MultiRailStream[0];
    private @Nullable Listener listener;
    private boolean blackHoleSeen;
    private boolean lastByTcp;
    private boolean delivered;
    private int streak;
    private long polledBothNs;

    public MultiRailTransport(StreamTransport udp, StreamTransport tcp, int myPe) {
        this.udp = udp;
        this.tcp = tcp;
        this.myPe = myPe;
    }

    @Override
    public void start(List<EndpointAddress> addresses, Listener listener) throws IOException {
        this.addresses = addresses;
        this.listener = listener;
        streams = new MultiRailStream[addresses.size()];
        udp.start(addresses, listener);
        tcp.start(addresses, listener);
    }

    @Override
    public PeerStream stream(int pe) {
        MultiRailStream stream = streams[pe];
        if (stream == null) {
            int datagram =
                    Math.min(addresses.get(myPe).datagram(), addresses.get(pe).datagram());
            stream = new MultiRailStream(
                    this, pe, udp.stream(pe), tcp.stream(pe), Math.min(MAX_DATAGRAM, datagram) - DATAGRAM_HEADER);
            streams[pe] = stream;
        }
        return stream;
    }

    /**
     * Tells whether to stop waiting for TCP to a PE. Where TCP has only ever failed, a firewall is likely, and later peers
     * wait less. Where it has reached that host, the peer is more likely slow, and gets far longer.
     */
    boolean givesUpTcp(int pe, ConnectionState state, long sinceNs) {
        if (addresses.get(pe).tcpPort() == 0) {
            // Such a peer connects when it hears from this PE.
            return true;
        }
        InetAddress host = addresses.get(pe).ip();
        boolean failing = state == ConnectionState.BLOCKED || state == ConnectionState.MTU_BLACK_HOLE;
        // A peer that is paused in a handshake looks like an MTU black hole, so that state is trusted only after a peer
        // that answers by UDP has shown it too.
        if (withTcp.contains(host) || (state == ConnectionState.MTU_BLACK_HOLE && !blackHoleSeen)) {
            return failing && nowNs - sinceNs >= LONG_TIMEOUT_NS;
        }
        if (failing) {
            withoutTcp.add(host);
        }
        return withoutTcp.contains(host)
                || (withTcp.isEmpty() && !withoutTcp.isEmpty() && nowNs - sinceNs >= SHORT_TIMEOUT_NS);
    }

    /** Tells whether this PE or a peer has a TCP port for the other to connect to. */
    boolean hasTcpPort(int pe) {
        return addresses.get(myPe).tcpPort() != 0 || addresses.get(pe).tcpPort() != 0;
    }

    void onOpen(boolean byTcp, int pe) {
        (byTcp ? withTcp : withUdp).add(addresses.get(pe).ip());
    }

    /** Tells whether TCP, or UDP, has reached any PE of this one's host. */
    boolean hasReached(boolean byTcp, int pe) {
        return (byTcp ? withTcp : withUdp).contains(addresses.get(pe).ip());
    }

    void warn(NetworkWarning warning, int pe) {
        blackHoleSeen |= warning == NetworkWarning.SMALL_PATH_MTU;
        if (listener != null) {
            listener.onWarning(warning, pe);
        }
    }

    @Override
    public boolean poll(long nowNs, boolean spinning) {
        this.nowNs = nowNs;
        boolean deliveredBefore = delivered;
        delivered = false;
        boolean tcpFirst = lastByTcp;
        boolean worked = (tcpFirst ? tcp : udp).poll(nowNs, spinning);
        long gapNs = streak * GAP_PER_DATAGRAM_NS;
        if (spinning) {
            gapNs += delivered ? BUSY_GAP_NS : IDLE_GAP_NS;
        } else if (!delivered && !deliveredBefore) {
            // No datagram woke this thread, so a TCP socket may have.
            gapNs = 0;
        }
        if (gapNs > 0 && nowNs - polledBothNs < gapNs) {
            return worked;
        }
        polledBothNs = nowNs;
        return (tcpFirst ? udp : tcp).poll(nowNs, spinning) || worked;
    }

    void onDelivered(boolean byTcp) {
        delivered = true;
        lastByTcp = byTcp;
        streak = byTcp ? 0 : Math.min(MAX_STREAK, streak + 1);
    }

    @Override
    public void doHousekeeping() {
        udp.doHousekeeping();
        tcp.doHousekeeping();
    }

    @Override
    public boolean prepareForSleep() {
        boolean busy = udp.prepareForSleep();
        return tcp.prepareForSleep() || busy;
    }

    @Override
    public String name() {
        return "net";
    }

    @Override
    public TrafficCounters traffic() {
        return udp.traffic().plus(tcp.traffic());
    }

    @Override
    public void close() throws IOException {
        try (tcp) {
            udp.close();
        }
    }
}
