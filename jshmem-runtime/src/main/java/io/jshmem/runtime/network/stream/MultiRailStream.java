package io.jshmem.runtime.network.stream;

import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One ordered stream over two rails, UDP and TCP. The sender cuts it into runs, and sends each run on one rail behind a
 * header with its number. The receiver reads only the run that comes next, so there is one order, and a run on TCP needs no
 * datagram to announce it.
 *
 * <pre>
 *  0                  4        8
 * | number of the run | length | bytes ...
 * </pre>
 */
final class MultiRailStream implements PeerStream {
    static final int HEADER = 8;

    private static final int MAX_RUN = 1 << 30;

    /** Short, so that the rest of a transfer can take TCP if that opens. */
    private static final int MAX_UDP_RUN = 64 << 10;

    /**
     * A rail is given up when the peer has been heard this many times on the other rail, at least an interval apart.
     * Counting signs of life instead of time keeps a pause of either PE from looking like a firewall.
     */
    private static final int SIGNS_OF_LIFE = 20;

    private static final int MAX_SIGNS_OF_LIFE = 10 * SIGNS_OF_LIFE;
    private static final long SIGN_INTERVAL_NS = StreamTransport.CONNECT_TIMEOUT_NS / SIGNS_OF_LIFE * 3 / 4;

    private static final class Rail {
        final PeerStream stream;

        /** The header of this rail's next run, as far as it has arrived. */
        final ByteBuffer header = ByteBuffer.allocateDirect(HEADER);

        Rail(PeerStream stream) {
            this.stream = stream;
        }

        boolean isOpen() {
            return stream.state() == ConnectionState.OPEN;
        }

        boolean hasRun(int number) {
            if (header.hasRemaining()) {
                stream.read(header);
            }
            return !header.hasRemaining() && header.getInt(0) == number;
        }
    }

    private final MultiRailTransport transport;
    private final int pe;
    private final Rail udp;
    private final Rail tcp;
    private final int datagramBytes;
    private final long createdNs;

    private Rail writing;
    private int runsWritten;
    private int runLength;
    private int headerToWrite;
    private int leftToWrite;

    /**
     * Whether the peer has been silent since the last run on TCP. A small run then follows on TCP: it cannot overtake
     * anyway, and it shows TCP a loss at the end of the bulk data, which a timer would find far later.
     */
    private boolean behindBulk;

    private Rail reading;
    private int runsRead;
    private int leftToRead;

    /** Whether it is known which rails get through. */
    private boolean settled;

    private int signsOfLife;
    private long lastSignNs;

    MultiRailStream(MultiRailTransport transport, int pe, PeerStream udp, PeerStream tcp, int datagramBytes) {
        this.transport = transport;
        this.pe = pe;
        this.udp = new Rail(udp);
        this.tcp = new Rail(tcp);
        this.datagramBytes = datagramBytes;
        this.createdNs = transport.nowNs;
        this.writing = this.udp;
        this.reading = this.udp;
    }

    @Override
    public void write(ByteBuffer head, ByteBuffer body, long more) {
        int headLimit = head.limit();
        int bodyLimit = body.limit();
        int left = head.remaining() + body.remaining();
        while (left > 0 && (leftToWrite > 0 || beginRun(left, more))) {
            int offered = Math.min(left, leftToWrite);
            head.limit(head.position() + Math.min(offered, head.remaining()));
            body.limit(body.position() + offered - head.remaining());
            if (headerToWrite > 0) {
                writeWithHeader(head, body);
            } else {
                writing.stream.write(head, body, 0);
            }
            int taken = offered - head.remaining() - body.remaining();
            head.limit(headLimit);
            body.limit(bodyLimit);
            leftToWrite -= taken;
            left = taken < offered ? 0 : left - taken;
        }
    }

    private boolean beginRun(int bytes, long more) {
        boolean small = bytes + more <= datagramBytes - HEADER;
        ConnectionState ofTcp = tcp.stream.state();
        if (ofTcp == ConnectionState.OPEN && (!small || behindBulk || !udp.isOpen())) {
            writing = tcp;
            behindBulk = true;
            runLength = (int) Math.min(MAX_RUN, bytes + more);
        } else if (udp.isOpen() && (small || ofTcp != ConnectionState.BROKEN)) {
            writing = udp;
            runLength = Math.min(bytes, MAX_UDP_RUN);
        } else {
            if (ofTcp != ConnectionState.BROKEN && transport.givesUpTcp(pe, ofTcp, createdNs)) {
                udp.stream.forceOpen();
            }
            return false;
        }
        runsWritten++;
        headerToWrite = HEADER;
        leftToWrite = runLength;
        return true;
    }

    private void writeWithHeader(ByteBuffer head, ByteBuffer body) {
        ByteBuffer joined = transport.joined.clear();
        int length = head.remaining();
        joined.putInt(0, runsWritten).putInt(Integer.BYTES, runLength).put(HEADER, head, head.position(), length);
        writing.stream.write(joined.limit(HEADER + length).position(HEADER - headerToWrite), body, 0);
        headerToWrite = Math.max(0, HEADER - joined.position());
        head.position(head.position() + Math.max(0, joined.position() - HEADER));
    }

    @Override
    public void read(ByteBuffer bytes) {
        if (leftToRead == 0 && !findRun(udp) && !findRun(tcp)) {
            return;
        }
        int limit = bytes.limit();
        do {
            int start = bytes.position();
            reading.stream.read(bytes.limit(start + Math.min(leftToRead, bytes.remaining())));
            leftToRead -= bytes.position() - start;
            bytes.limit(limit);
            if (reading == tcp && bytes.position() > start) {
                // During a long run TCP is still polled first, although datagrams of other peers arrive meanwhile.
                transport.onDelivered(true);
            }
            // Checking TCP again would be a system call, so that is left to the next poll.
        } while (leftToRead == 0 && bytes.hasRemaining() && findRun(udp));
        if (!settled) {
            countSignOfLife();
        }
    }

    private boolean findRun(Rail rail) {
        if (!rail.hasRun(runsRead + 1)) {
            return false;
        }
        transport.onDelivered(rail == tcp);
        behindBulk = false;
        reading = rail;
        runsRead++;
        leftToRead = rail.header.clear().getInt(Integer.BYTES);
        if (leftToRead <= 0) {
            throw new ShmemException("PE " + pe + " sent a run of " + leftToRead + " bytes");
        }
        return true;
    }

    private void countSignOfLife() {
        if (tcp.isOpen()) {
            transport.onOpen(true, pe);
        }
        if (udp.isOpen()) {
            transport.onOpen(false, pe);
        }
        if (areRailsReady()) {
            settled = true;
        } else if (signsOfLife == 0 || transport.nowNs - lastSignNs >= SIGN_INTERVAL_NS) {
            lastSignNs = transport.nowNs;
            settled = ++signsOfLife >= SIGNS_OF_LIFE && giveUpRail();
        }
    }

    /** A rail gets more time if it is only slow to connect, as on an oversubscribed host, or has reached that host before. */
    private boolean giveUpRail() {
        ConnectionState state = (tcp.isOpen() ? udp : tcp).stream.state();
        if (transport.hasReached(!tcp.isOpen(), pe) && signsOfLife < MAX_SIGNS_OF_LIFE) {
            return state == ConnectionState.BROKEN;
        }
        if (state == ConnectionState.MTU_BLACK_HOLE) {
            transport.warn(NetworkWarning.SMALL_PATH_MTU, pe);
        } else if (state == ConnectionState.BLOCKED
                || (state == ConnectionState.CONNECTING && signsOfLife >= MAX_SIGNS_OF_LIFE)) {
            transport.warn(tcp.isOpen() ? NetworkWarning.NO_UDP : NetworkWarning.NO_TCP, pe);
        } else {
            return state == ConnectionState.BROKEN;
        }
        return true;
    }

    private boolean areRailsReady() {
        if (!transport.hasTcpPort(pe)) {
            return udp.isOpen();
        }
        return tcp.isOpen() && (udp.isOpen() || udp.stream.state() == ConnectionState.OVER_BUDGET);
    }

    @Override
    public void probeForLoss() {
        udp.stream.probeForLoss();
    }

    @Override
    public ConnectionState state() {
        ConnectionState ofTcp = tcp.stream.state();
        return ofTcp != ConnectionState.BROKEN && udp.isOpen() ? ConnectionState.OPEN : ofTcp;
    }

    @Override
    public String lastError() {
        return tcp.stream.lastError();
    }

    @Override
    public @Nullable Route route() {
        if (!settled && areRailsReady()) {
            // A stream whose route is known is no longer monitored, so the route must stay known.
            countSignOfLife();
        }
        if (!settled) {
            return null;
        }
        return new Route(udp.isOpen() ? "udp" : "tcp", tcp.isOpen() ? "tcp" : "udp");
    }
}
