package io.jshmem.runtime.network.stream;

import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One stream on two. The sender cuts it into runs, and sends each on one strand behind a header that gives its place. The
 * receiver reads only the run that comes next, so there is one order, and a run on TCP needs no datagram to announce it.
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
     * A strand is given up when the peer has been heard this often on the other, an interval or more apart. Counting
     * signs of life, not time, keeps a pause of either PE from looking like a firewall.
     */
    private static final int SIGNS_OF_LIFE = 20;

    private static final int MAX_SIGNS_OF_LIFE = 10 * SIGNS_OF_LIFE;
    private static final long SIGN_INTERVAL_NS = StreamTransport.PATIENCE_NS / SIGNS_OF_LIFE * 3 / 4;

    private static final class Strand {
        final PeerStream stream;

        /** The header of this strand's next run, as far as it has arrived. */
        final ByteBuffer header = ByteBuffer.allocateDirect(HEADER);

        Strand(PeerStream stream) {
            this.stream = stream;
        }

        boolean isOpen() {
            return stream.health() == ConnectionState.OPEN;
        }

        boolean hasRun(int number) {
            if (header.hasRemaining()) {
                stream.read(header);
            }
            return !header.hasRemaining() && header.getInt(0) == number;
        }
    }

    private final MultiRailTransport braid;
    private final int pe;
    private final Strand udp;
    private final Strand tcp;
    private final int datagramBytes;
    private final long createdNs;

    private Strand writing;
    private int runsWritten;
    private int runLength;
    private int headerToWrite;
    private int leftToWrite;

    /**
     * Whether the peer has been silent since the last run on TCP. A small run then follows on TCP: it cannot overtake
     * anyway, and it shows TCP a loss at the end of the bulk data, which a timer would find far later.
     */
    private boolean behindBulk;

    private Strand reading;
    private int runsRead;
    private int leftToRead;

    /** Whether it is known which strands get through. */
    private boolean settled;

    private int signsOfLife;
    private long lastSignNs;

    MultiRailStream(MultiRailTransport braid, int pe, PeerStream udp, PeerStream tcp, int datagramBytes) {
        this.braid = braid;
        this.pe = pe;
        this.udp = new Strand(udp);
        this.tcp = new Strand(tcp);
        this.datagramBytes = datagramBytes;
        this.createdNs = braid.nowNs;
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
        ConnectionState ofTcp = tcp.stream.health();
        if (ofTcp == ConnectionState.OPEN && (!small || behindBulk || !udp.isOpen())) {
            writing = tcp;
            behindBulk = true;
            runLength = (int) Math.min(MAX_RUN, bytes + more);
        } else if (udp.isOpen() && (small || ofTcp != ConnectionState.BROKEN)) {
            writing = udp;
            runLength = Math.min(bytes, MAX_UDP_RUN);
        } else {
            if (ofTcp != ConnectionState.BROKEN && braid.givesUpTcp(pe, ofTcp, createdNs)) {
                udp.stream.insist();
            }
            return false;
        }
        runsWritten++;
        headerToWrite = HEADER;
        leftToWrite = runLength;
        return true;
    }

    private void writeWithHeader(ByteBuffer head, ByteBuffer body) {
        ByteBuffer joint = braid.joint.clear();
        int length = head.remaining();
        joint.putInt(0, runsWritten).putInt(Integer.BYTES, runLength).put(HEADER, head, head.position(), length);
        writing.stream.write(joint.limit(HEADER + length).position(HEADER - headerToWrite), body, 0);
        headerToWrite = Math.max(0, HEADER - joint.position());
        head.position(head.position() + Math.max(0, joint.position() - HEADER));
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
                // A long run keeps TCP in favour, though datagrams of other peers arrive meanwhile.
                braid.onDelivered(true);
            }
            // Another look at TCP would be a system call, and is left to the next poll.
        } while (leftToRead == 0 && bytes.hasRemaining() && findRun(udp));
        if (!settled) {
            countSignOfLife();
        }
    }

    private boolean findRun(Strand strand) {
        if (!strand.hasRun(runsRead + 1)) {
            return false;
        }
        braid.onDelivered(strand == tcp);
        behindBulk = false;
        reading = strand;
        runsRead++;
        leftToRead = strand.header.clear().getInt(Integer.BYTES);
        if (leftToRead <= 0) {
            throw new ShmemException("PE " + pe + " sent a run of " + leftToRead + " bytes");
        }
        return true;
    }

    private void countSignOfLife() {
        if (tcp.isOpen()) {
            braid.onOpen(true, pe);
        }
        if (udp.isOpen()) {
            braid.onOpen(false, pe);
        }
        if (isAsPlanned()) {
            settled = true;
        } else if (signsOfLife == 0 || braid.nowNs - lastSignNs >= SIGN_INTERVAL_NS) {
            lastSignNs = braid.nowNs;
            settled = ++signsOfLife >= SIGNS_OF_LIFE && giveUpStrand();
        }
    }

    /** A strand that is merely slow to connect, as on a host with far more PEs than cores, gets much longer. So does one that has reached that host before. */
    private boolean giveUpStrand() {
        ConnectionState health = (tcp.isOpen() ? udp : tcp).stream.health();
        if (braid.hasReached(!tcp.isOpen(), pe) && signsOfLife < MAX_SIGNS_OF_LIFE) {
            return health == ConnectionState.BROKEN;
        }
        if (health == ConnectionState.NARROW) {
            braid.tell(NetworkWarning.NARROW_PATH, pe);
        } else if (health == ConnectionState.BLOCKED
                || (health == ConnectionState.CONNECTING && signsOfLife >= MAX_SIGNS_OF_LIFE)) {
            braid.tell(tcp.isOpen() ? NetworkWarning.NO_UDP : NetworkWarning.NO_TCP, pe);
        } else {
            return health == ConnectionState.BROKEN;
        }
        return true;
    }

    private boolean isAsPlanned() {
        return tcp.isOpen() && (udp.isOpen() || udp.stream.health() == ConnectionState.SPARED);
    }

    @Override
    public void nudge() {
        udp.stream.nudge();
    }

    @Override
    public ConnectionState health() {
        ConnectionState ofTcp = tcp.stream.health();
        return ofTcp != ConnectionState.BROKEN && udp.isOpen() ? ConnectionState.OPEN : ofTcp;
    }

    @Override
    public String lastError() {
        return tcp.stream.lastError();
    }

    @Override
    public @Nullable Route route() {
        if (!settled && isAsPlanned()) {
            // Nobody watches a stream whose route is known, so it must stay known.
            countSignOfLife();
        }
        if (!settled) {
            return null;
        }
        return new Route(udp.isOpen() ? "udp" : "tcp", tcp.isOpen() ? "tcp" : "udp");
    }
}
