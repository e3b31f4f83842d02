package io.jshmem.runtime.network.tcp;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.PeerStream;
import io.jshmem.runtime.network.stream.StreamTransport;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one peer. Both ends may connect at once, so the PE with the lower number chooses: it sends its hello on
 * the first usable connection, whichever end opened it, and on no other.
 */
final class TcpStream implements PeerStream, TcpConnection.Owner {
    private static final long FIRST_RETRY_NS = 20_000_000;
    private static final long LAST_RETRY_NS = 5_000_000_000L;

    final int pe;
    private final TcpTransport transport;
    private final boolean chooses;
    private final ByteBuffer[] both = new ByteBuffer[2];
    private ConnectionState state = ConnectionState.CONNECTING;
    private String lastError = "";
    private @Nullable TcpHandshake outgoing;
    private @Nullable TcpHandshake chosen;
    private @Nullable TcpConnection connection;

    /** The state to report if the connection attempt makes no progress. It has made none since {@link #stuckNs}. */
    private ConnectionState suspectedState = ConnectionState.CONNECTING;

    private long stuckNs;
    private long failedNs;
    private long retryNs;
    private boolean refused;

    /** Whether it is in the transport's list of streams that wait to become writable. */
    private boolean listed;

    TcpStream(TcpTransport transport, int pe, boolean chooses) {
        this.transport = transport;
        this.pe = pe;
        this.chooses = chooses;
    }

    /** Connects if no attempt is in progress, and classifies one that takes too long. Tells whether the stream has opened. */
    boolean advanceConnect(long nowNs) {
        if (state == ConnectionState.OPEN || state == ConnectionState.BROKEN) {
            return true;
        }
        if (chosen == null && !transport.isListening(pe)) {
            return false;
        }
        if (outgoing == null && chosen == null && (retryNs == 0 || nowNs - failedNs >= retryNs)) {
            connect();
        }
        TcpHandshake attempt = chosen != null ? chosen : outgoing;
        // The peer's kernel accepts a connection even while its JVM is stopped.
        ConnectionState now = attempt == null || !attempt.isConnected()
                ? ConnectionState.BLOCKED
                : attempt.isPastHellos() ? ConnectionState.MTU_BLACK_HOLE : ConnectionState.CONNECTING;
        if (now != suspectedState) {
            suspectedState = now;
            stuckNs = nowNs;
        }
        if (connection == null) {
            state = nowNs - stuckNs >= StreamTransport.CONNECT_TIMEOUT_NS ? suspectedState : ConnectionState.CONNECTING;
        }
        return false;
    }

    /** Tells whether the stream has only just begun to connect, so that its timers are short. */
    boolean hasShortTimer() {
        return outgoing == null && chosen == null && retryNs <= FIRST_RETRY_NS && transport.isListening(pe);
    }

    private void connect() {
        TcpHandshake attempt = transport.newOutgoing(pe);
        outgoing = attempt;
        try {
            transport.connect(attempt.connection.channel, pe);
            attempt.onReady();
        } catch (IOException e) {
            attempt.connection.close();
            onFailed(attempt, e);
        }
    }

    /** Decides whether to keep a connection on which this end sends next: a new outgoing one, or one with the peer's hello. */
    boolean mayContinue(TcpHandshake handshake, boolean heardHello) {
        if (handshake == chosen || (!chooses && !heardHello)) {
            return true;
        }
        if (state == ConnectionState.OPEN || state == ConnectionState.BROKEN || (chooses && chosen != null)) {
            outgoing = outgoing == handshake ? null : outgoing;
            return false;
        }
        // The peer chooses again only when it has given up its earlier choice.
        abandon(chosen, handshake);
        abandon(outgoing, handshake);
        outgoing = null;
        chosen = handshake;
        return true;
    }

    private static void abandon(@Nullable TcpHandshake loser, TcpHandshake winner) {
        if (loser != null && loser != winner) {
            loser.connection.close();
        }
    }

    void onFailed(TcpHandshake handshake, IOException cause) {
        outgoing = outgoing == handshake ? null : outgoing;
        chosen = chosen == handshake ? null : chosen;
        lastError = "TCP: " + cause.getMessage();
        failedNs = transport.nowNs;
        retryNs = Math.clamp(2 * retryNs, FIRST_RETRY_NS, LAST_RETRY_NS);
    }

    void open(TcpConnection authenticated) {
        chosen = null;
        connection = authenticated;
        state = ConnectionState.OPEN;
        lastError = "";
        authenticated.owner = this;
        transport.onOpened(this, authenticated);
    }

    @Override
    public void onReady() {
        transport.listener().onReadable(pe);
    }

    @Override
    public void write(ByteBuffer head, ByteBuffer body, long more) {
        if (connection == null) {
            return;
        }
        try {
            if (head.hasRemaining() && body.hasRemaining()) {
                both[0] = head;
                both[1] = body;
                transport.sentBytes += connection.channel.write(both);
            } else {
                transport.sentBytes += connection.channel.write(head.hasRemaining() ? head : body);
            }
            refused = head.hasRemaining() || body.hasRemaining();
            if (refused && !listed) {
                listed = true;
                transport.onRefused(this);
            }
        } catch (IOException e) {
            onBroken(connection, e);
        }
    }

    @Override
    public void read(ByteBuffer bytes) {
        if (connection == null) {
            return;
        }
        try {
            if (connection.channel.read(bytes) < 0) {
                throw new EOFException("the connection was closed");
            }
        } catch (IOException e) {
            onBroken(connection, e);
        }
    }

    /** This is no error yet: a peer that has finalized closes, and the protocol knows whether it still owed anything. */
    private void onBroken(TcpConnection broken, IOException cause) {
        broken.close();
        connection = null;
        state = ConnectionState.BROKEN;
        lastError = "TCP: " + cause.getMessage();
    }

    /** Tells whether the stream still waits to become writable. */
    boolean prepareForSleep() {
        if (connection != null) {
            connection.wakeWhenWritable(refused);
        }
        listed = refused && connection != null;
        return listed;
    }

    @Override
    public ConnectionState state() {
        return state;
    }

    @Override
    public String lastError() {
        return lastError;
    }

    @Override
    public Route route() {
        return new Route("tcp", "tcp");
    }
}
