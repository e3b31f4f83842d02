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
 * The connection to one peer. Both ends may dial at once, so the PE with the lower number chooses: it says hello on the
 * first connection that it can use, whoever dialled it, and on no other.
 */
final class TcpStream implements PeerStream, TcpConnection.Owner {
    private static final long FIRST_REDIAL_NS = 20_000_000;
    private static final long LAST_REDIAL_NS = 5_000_000_000L;

    final int pe;
    private final TcpTransport carrier;
    private final boolean chooses;
    private final ByteBuffer[] both = new ByteBuffer[2];
    private ConnectionState health = ConnectionState.CONNECTING;
    private String lastError = "";
    private @Nullable TcpHandshake dial;
    private @Nullable TcpHandshake chosen;
    private @Nullable TcpConnection connection;

    /** What the health will be if the attempt to connect stays where it has been since {@link #stuckNs}. */
    private ConnectionState suspicion = ConnectionState.CONNECTING;

    private long stuckNs;
    private long failedNs;
    private long redialNs;
    private boolean refused;

    /** Whether it is among the carrier's streams that wait for room. */
    private boolean listed;

    TcpStream(TcpTransport carrier, int pe, boolean chooses) {
        this.carrier = carrier;
        this.pe = pe;
        this.chooses = chooses;
    }

    /** Dials if nothing is under way, and judges an attempt that takes too long. Tells whether the stream has opened. */
    boolean tend(long nowNs) {
        if (health == ConnectionState.OPEN || health == ConnectionState.BROKEN) {
            return true;
        }
        if (dial == null && chosen == null && (redialNs == 0 || nowNs - failedNs >= redialNs)) {
            dial();
        }
        TcpHandshake attempt = chosen != null ? chosen : dial;
        // The peer's kernel answers a dial even while its JVM is stopped.
        ConnectionState now = attempt == null || !attempt.isConnected()
                ? ConnectionState.BLOCKED
                : attempt.isPastHellos() ? ConnectionState.NARROW : ConnectionState.CONNECTING;
        if (now != suspicion) {
            suspicion = now;
            stuckNs = nowNs;
        }
        if (connection == null) {
            health = nowNs - stuckNs >= StreamTransport.PATIENCE_NS ? suspicion : ConnectionState.CONNECTING;
        }
        return false;
    }

    /** Tells whether the stream has only just begun to connect, so that its timers are short. */
    boolean isEager() {
        return dial == null && chosen == null && redialNs <= FIRST_REDIAL_NS;
    }

    private void dial() {
        TcpHandshake attempt = carrier.newDial(pe);
        dial = attempt;
        try {
            attempt.connection.channel.connect(carrier.endpoint(pe));
            attempt.onReady();
        } catch (IOException e) {
            attempt.connection.close();
            onFailed(attempt, e);
        }
    }

    /** Decides about a connection on which this end would speak next: one just dialled, or with the peer's hello. */
    boolean mayGoOn(TcpHandshake handshake, boolean heardHello) {
        if (handshake == chosen || (!chooses && !heardHello)) {
            return true;
        }
        if (health == ConnectionState.OPEN || health == ConnectionState.BROKEN || (chooses && chosen != null)) {
            dial = dial == handshake ? null : dial;
            return false;
        }
        // The peer chooses again only when it has given up its earlier choice.
        abandon(chosen, handshake);
        abandon(dial, handshake);
        dial = null;
        chosen = handshake;
        return true;
    }

    private static void abandon(@Nullable TcpHandshake loser, TcpHandshake winner) {
        if (loser != null && loser != winner) {
            loser.connection.close();
        }
    }

    void onFailed(TcpHandshake handshake, IOException cause) {
        dial = dial == handshake ? null : dial;
        chosen = chosen == handshake ? null : chosen;
        lastError = "TCP: " + cause.getMessage();
        failedNs = carrier.nowNs;
        redialNs = Math.clamp(2 * redialNs, FIRST_REDIAL_NS, LAST_REDIAL_NS);
    }

    void open(TcpConnection proven) {
        chosen = null;
        connection = proven;
        health = ConnectionState.OPEN;
        lastError = "";
        proven.owner = this;
        carrier.onOpened(this, proven);
    }

    @Override
    public void onReady() {
        carrier.listener().onReadable(pe);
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
                carrier.sentBytes += connection.channel.write(both);
            } else {
                carrier.sentBytes += connection.channel.write(head.hasRemaining() ? head : body);
            }
            refused = head.hasRemaining() || body.hasRemaining();
            if (refused && !listed) {
                listed = true;
                carrier.onRefused(this);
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
        health = ConnectionState.BROKEN;
        lastError = "TCP: " + cause.getMessage();
    }

    /** Tells whether the stream still waits for room. */
    boolean prepareForSleep() {
        if (connection != null) {
            connection.wakeOnRoom(refused);
        }
        listed = refused && connection != null;
        return listed;
    }

    @Override
    public ConnectionState health() {
        return health;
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
