package io.jshmem.runtime.network.stream;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UDP for what fits a datagram and TCP for the rest, as one carrier. Where one does not get through, the other does all. */
public final class MultiRailTransport implements StreamTransport {
    /** From here on TCP is as quick as a datagram, whatever the MTU. */
    private static final int MAX_DATAGRAM = 8192;

    /** What a carrier of datagrams may add to each. */
    private static final int DATAGRAM_HEADER = 32;

    /**
     * Each look at a carrier is a system call. So a thread that spins looks at the one that delivered last, and at the
     * other only this often: while nothing comes, and while the first keeps delivering.
     */
    private static final long IDLE_GAP_NS = 5_000;

    private static final long BUSY_GAP_NS = 20_000;

    /**
     * The more datagrams have come in a row, the less likely TCP is next. So each widens the gap between looks at TCP, by a
     * small share of its own time. What then comes by TCP is late once, by 100 microseconds at most.
     */
    private static final long GAP_A_DATAGRAM_NS = 100;

    private static final int MAX_STREAK = 1000;

    private static final long SHORT_PATIENCE_NS = 50_000_000;
    private static final long LONG_PATIENCE_NS = 10 * PATIENCE_NS;

    private final Set<InetAddress> withTcp = new HashSet<>();
    private final Set<InetAddress> withUdp = new HashSet<>();
    private final Set<InetAddress> withoutTcp = new HashSet<>();
    private final StreamTransport udp;
    private final StreamTransport tcp;
    private final int myPe;

    /** Where a run's header is joined to the head of a write, so that they leave in one packet. */
    final ByteBuffer joint = ByteBuffer.allocateDirect(MultiRailStream.HEADER + PeerStream.MAX_HEAD);

    long nowNs;

    private List<EndpointAddress> addresses = List.of();
    private @Nullable MultiRailStream[] streams = new MultiRailStream[0];
    private @Nullable Listener listener;
    private boolean narrowSeen;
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
    boolean givesUpTcp(int pe, ConnectionState health, long sinceNs) {
        InetAddress host = addresses.get(pe).ip();
        boolean failing = health == ConnectionState.BLOCKED || health == ConnectionState.NARROW;
        // A peer that is stopped in a handshake looks like a narrow path, until one that answers by UDP has shown the
        // same.
        if (withTcp.contains(host) || (health == ConnectionState.NARROW && !narrowSeen)) {
            return failing && nowNs - sinceNs >= LONG_PATIENCE_NS;
        }
        if (failing) {
            withoutTcp.add(host);
        }
        return withoutTcp.contains(host)
                || (withTcp.isEmpty() && !withoutTcp.isEmpty() && nowNs - sinceNs >= SHORT_PATIENCE_NS);
    }

    void onOpen(boolean byTcp, int pe) {
        (byTcp ? withTcp : withUdp).add(addresses.get(pe).ip());
    }

    /** Tells whether TCP, or UDP, has reached any PE of this one's host. */
    boolean hasReached(boolean byTcp, int pe) {
        return (byTcp ? withTcp : withUdp).contains(addresses.get(pe).ip());
    }

    void tell(NetworkWarning notice, int pe) {
        narrowSeen |= notice == NetworkWarning.NARROW_PATH;
        if (listener != null) {
            listener.onNotice(notice, pe);
        }
    }

    @Override
    public boolean poll(long nowNs, boolean spinning) {
        this.nowNs = nowNs;
        boolean deliveredBefore = delivered;
        delivered = false;
        boolean tcpFirst = lastByTcp;
        boolean worked = (tcpFirst ? tcp : udp).poll(nowNs, spinning);
        long gapNs = streak * GAP_A_DATAGRAM_NS;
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
    public void doChores() {
        udp.doChores();
        tcp.doChores();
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
