package io.jshmem.runtime.network.tcp;

import io.jshmem.runtime.network.stream.StreamCredentials;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;

/**
 * A connection until it has proved itself. The two ends speak in turn, the one that dialled first:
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
    final boolean dialled;
    private final TcpTransport carrier;

    /** The other end, which is unknown on an accepted connection until its hello. */
    private int pe;

    private int turn = -1;
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Starts on a connection that was dialled to a PE, or accepted from {@link StreamCredentials#NOBODY}. */
    TcpHandshake(TcpTransport carrier, TcpConnection connection, int pe) {
        this.carrier = carrier;
        this.connection = connection;
        this.pe = pe;
        this.dialled = pe != StreamCredentials.NOBODY;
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
                connection.await(SelectionKey.OP_CONNECT);
                return;
            }
            while (finishTurn()) {
                if (!beginTurn()) {
                    return;
                }
            }
            connection.await(isMyTurn() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
        } catch (IOException e) {
            connection.close();
            carrier.forget(this);
            if (pe != StreamCredentials.NOBODY) {
                carrier.peer(pe).onFailed(this, e);
            }
        }
    }

    private boolean isMyTurn() {
        return (turn % 2 == 0) == dialled;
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
            int sender = carrier.sender(bytes.array());
            if (sender == StreamCredentials.NOBODY || (dialled && sender != pe)) {
                throw new ProtocolException("the port is not that of a PE of this job");
            }
            pe = sender;
            carrier.forget(this);
        }
        if ((heardHello || (dialled && turn < 0)) && !carrier.peer(pe).mayGoOn(this, heardHello)) {
            connection.close();
            return false;
        }
        if (++turn == TURNS) {
            carrier.peer(pe).open(connection);
            return false;
        }
        if (turn < HELLOS) {
            bytes = isMyTurn()
                    ? ByteBuffer.wrap(carrier.hello(pe))
                    : ByteBuffer.allocate(StreamCredentials.HELLO_BYTES);
        } else {
            bytes = ByteBuffer.allocate(turn < PACKETS ? carrier.fullPacket(pe) : 1);
        }
        return true;
    }
}
