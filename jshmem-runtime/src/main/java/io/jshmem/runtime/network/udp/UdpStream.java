package io.jshmem.runtime.network.udp;

import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.logbuffer.BufferClaim;
import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.PeerStream;
import io.jshmem.runtime.network.stream.StreamTransport;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** The two Aeron streams between this PE and a peer. The outgoing one opens by probes, a set-up and a hello. */
final class UdpStream implements PeerStream {
    /** The outgoing stream, and the key of the socket where its flow control arrives. */
    record Outbound(ExclusivePublication publication, SelectionKey control, ByteBuffer hello) {}

    final int pe;

    @Nullable
    InboundStream inbound;

    /** Whether the stream is in the transport's list of those with bytes to read. */
    boolean listed;

    /** Whether this PE has asked for the stream, whether the peer was promised one, and whether it counts in the budget. */
    boolean wanted;

    boolean granted;
    boolean admitted;

    String lastError = "";

    private final UdpTransport transport;
    private final PathMtuDiscovery mtuDiscovery;
    private final BufferClaim claim = new BufferClaim();
    private ConnectionState state = ConnectionState.CONNECTING;
    private boolean forced;
    private boolean asked;
    private boolean answered;
    private long askedNs;

    /** The size of its datagrams, once that is known. */
    private int mtu;

    private @Nullable Outbound outbound;

    UdpStream(UdpTransport transport, int pe, int largestDatagram) {
        this.transport = transport;
        this.pe = pe;
        this.mtuDiscovery = new PathMtuDiscovery(largestDatagram);
    }

    /** Takes the next step towards opening, and tells whether that has finished. */
    boolean advanceConnect(long nowNs) {
        if (outbound != null && state != ConnectionState.OPEN && tryClaim(outbound, outbound.hello.remaining())) {
            claim.buffer().putBytes(claim.offset(), outbound.hello, outbound.hello.remaining());
            claim.commit();
            state = ConnectionState.OPEN;
        } else if (mtu == 0 && state != ConnectionState.OVER_BUDGET) {
            probe(nowNs);
        } else if (state == ConnectionState.CONNECTING && nowNs - askedNs >= StreamTransport.CONNECT_TIMEOUT_NS) {
            // Probes pass between the two data ports, but flow control goes to the port that this PE sends from.
            state = ConnectionState.BLOCKED;
        }
        return state == ConnectionState.OPEN || state == ConnectionState.OVER_BUDGET;
    }

    private void probe(long nowNs) {
        if (!transport.admit(this, forced)) {
            state = ConnectionState.OVER_BUDGET;
            return;
        }
        askedNs = asked ? askedNs : nowNs;
        asked = true;
        PathProbe.Purpose purpose = forced ? PathProbe.Purpose.FORCED_REQUEST : PathProbe.Purpose.REQUEST;
        mtuDiscovery.ask(nowNs, size -> transport.send(purpose, size, pe));
        state = !answered && nowNs - askedNs >= StreamTransport.CONNECT_TIMEOUT_NS / 2
                ? ConnectionState.BLOCKED
                : ConnectionState.CONNECTING;
    }

    /** Tells whether the stream is opening and has short timers running. */
    boolean hasShortTimer() {
        return mtu != 0 ? state != ConnectionState.BLOCKED : mtuDiscovery.hasShortTimer();
    }

    void onAnswer(PathProbe answer) {
        if (answer.kind() == PathProbe.Purpose.REFUSE && outbound != null && state != ConnectionState.OPEN && !forced) {
            // The peer has granted the stream, but could not make its buffer.
            state = ConnectionState.OVER_BUDGET;
        }
        if (mtu != 0 || !asked || state == ConnectionState.OVER_BUDGET) {
            return;
        }
        answered = true;
        if (answer.kind() == PathProbe.Purpose.GRANT) {
            mtu = mtuDiscovery.onAnswer(answer.size());
            if (mtu != 0) {
                state = ConnectionState.CONNECTING;
                transport.connectLater(this);
            }
        } else if (!forced) {
            state = ConnectionState.OVER_BUDGET;
            transport.release(this);
        }
    }

    /** Gives up the outgoing stream, on which nothing has been sent, because its buffers cannot be made. */
    void leaveToTcp() {
        mtu = 0;
        state = ConnectionState.OVER_BUDGET;
    }

    int mtu() {
        return mtu;
    }

    void connect(Outbound opened) {
        outbound = opened;
    }

    @Override
    public void forceOpen() {
        forced = true;
        if (state == ConnectionState.OVER_BUDGET) {
            state = ConnectionState.CONNECTING;
            transport.scheduleOpen(this);
        }
    }

    @Override
    public void write(ByteBuffer head, ByteBuffer body, long more) {
        Outbound out = outbound;
        if (out == null || state != ConnectionState.OPEN) {
            return;
        }
        int sent = 0;
        while (head.hasRemaining() || body.hasRemaining()) {
            int length = Math.min(head.remaining() + body.remaining(), out.publication.maxPayloadLength());
            if (!tryClaim(out, length)) {
                break;
            }
            int ofHead = Math.min(length, head.remaining());
            claim.buffer().putBytes(claim.offset(), head, ofHead);
            if (ofHead < length) {
                claim.buffer().putBytes(claim.offset() + ofHead, body, length - ofHead);
            }
            claim.commit();
            sent += length;
        }
        if (sent > 0) {
            transport.sentBytes += sent;
            transport.push(this);
        }
    }

    /** Sends an empty fragment, whose arrival shows the peer what it has missed. */
    @Override
    public void probeForLoss() {
        if (outbound != null && state == ConnectionState.OPEN && !hasUnsent() && tryClaim(outbound, 0)) {
            claim.commit();
            transport.push(this);
        }
        transport.pollFaster();
    }

    /** Tells whether bytes that were written wait for the peer's window. */
    boolean hasUnsent() {
        return outbound != null
                && state == ConnectionState.OPEN
                && outbound.publication.availableWindow() < outbound.publication.termBufferLength() / 2;
    }

    /** Sets whether a flow control message ends the next sleep. Most of them need no action. */
    void wakeOnControl(boolean wanted) {
        if (outbound != null) {
            outbound.control.interestOps(wanted ? SelectionKey.OP_READ : 0);
        }
    }

    private boolean tryClaim(Outbound out, int length) {
        long result = out.publication.tryClaim(length, claim);
        if (result == Publication.ADMIN_ACTION) {
            result = out.publication.tryClaim(length, claim);
        }
        if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
            throw new ShmemException("the stream to PE " + pe + " has ended: " + Publication.errorString(result));
        }
        return result >= 0;
    }

    @Override
    public void read(ByteBuffer bytes) {
        if (inbound != null) {
            inbound.read(bytes);
        }
    }

    @Override
    public ConnectionState state() {
        return state;
    }

    @Override
    public String lastError() {
        return state == ConnectionState.OPEN ? "" : lastError;
    }

    @Override
    public Route route() {
        return new Route("udp", "udp");
    }
}
