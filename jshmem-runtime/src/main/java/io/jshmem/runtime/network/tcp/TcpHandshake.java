package io.jshmem.runtime.network.tcp;

import io.jshmem.runtime.network.stream.StreamCredentials;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;

/**
 * Authenticates a new connection. The two ends send in turn, starting with the one that connected:
 *
 * <pre>
 * hello, hello, a full packet, a full packet, one byte
 * </pre>
 *
 * The hellos prove the job's secret. The full packets find a path that silently drops them, before any data is stuck in it.
 */
final class TcpHandshake implements TcpConnection.Owner {
    private static final int HELLOS = 2;
    private static final int PACKETS = 4;
    private static final int TURNS = 5;

    final TcpConnection connection;
    final boolean outgoing;
    private final TcpTransport transport;

    /** The other end, which is unknown on an accepted connection until its hello. */
    private int pe;

    private int turn = -1;
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Starts on an outgoing connection to a PE, or on an accepted one, whose PE is {@link StreamCredentials#NOBODY}. */
    TcpHandshake(TcpTransport transport, TcpConnection connection, int pe) {
        this.transport = transport;
        this.connection = connection;
        this.pe = pe;
        this.outgoing = pe != StreamCredentials.NOBODY;
        connection.owner = this;
    }

    boolean isConnected() {
        return turn >= 0;
    }

    boolean isPastHellos() {
        return turn >= HELLOS;
    }

    /** Takes as many turns as need no waiting. */
    @Override
    public void onReady() {
        try {
            if (turn < 0 && !connection.channel.finishConnect()) {
                connection.setInterest(SelectionKey.OP_CONNECT);
                return;
            }
            while (finishTurn()) {
                if (!beginTurn()) {
                    return;
                }
            }
            connection.setInterest(isMyTurn() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
        } catch (IOException e) {
            connection.close();
            transport.forget(this);
            if (pe != StreamCredentials.NOBODY) {
                transport.stream(pe).onFailed(this, e);
            }
        }
    }

    private boolean isMyTurn() {
        return (turn % 2 == 0) == outgoing;
    }

    private boolean finishTurn() throws IOException {
        if (turn < 0) {
            return true;
        }
        if (isMyTurn()) {
            connection.channel.write(bytes);
        } else if (connection.channel.read(bytes) < 0) {
            throw new EOFException("the connection was closed");
        }
        return !bytes.hasRemaining();
    }

    /** Acts on the turn that has ended, and tells whether the handshake goes on. */
    private boolean beginTurn() throws IOException {
        boolean heardHello = turn >= 0 && turn < HELLOS && !isMyTurn();
        if (heardHello) {
            int sender = transport.sender(bytes.array());
            if (sender == StreamCredentials.NOBODY || (outgoing && sender != pe)) {
                throw new ProtocolException("the port is not that of a PE of this job");
            }
            pe = sender;
            transport.forget(this);
        }
        if ((heardHello || (outgoing && turn < 0)) && !transport.stream(pe).mayContinue(this, heardHello)) {
            connection.close();
            return false;
        }
        if (++turn == TURNS) {
            transport.stream(pe).open(connection);
            return false;
        }
        if (turn < HELLOS) {
            bytes = isMyTurn()
                    ? ByteBuffer.wrap(transport.hello(pe))
                    : ByteBuffer.allocate(StreamCredentials.HELLO_BYTES);
        } else {
            bytes = ByteBuffer.allocate(turn < PACKETS ? transport.fullPacket(pe) : 1);
        }
        return true;
    }
}
