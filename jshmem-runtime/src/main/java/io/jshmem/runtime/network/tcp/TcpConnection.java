package io.jshmem.runtime.network.tcp;

import io.jshmem.runtime.job.control.TcpKeepAlive;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A nonblocking socket, registered with two selectors: one for polling, and one that a thread sleeps on without the lock. */
final class TcpConnection {
    /** Handles the socket when it is ready. */
    interface Owner {
        void onReady();
    }

    final SocketChannel channel;
    Owner owner = () -> {};
    private final SelectionKey polled;
    private final SelectionKey sleptOn;

    TcpConnection(SocketChannel channel, Selector polling, Selector sleeping, Duration timeout) throws IOException {
        this.channel = channel;
        try {
            channel.configureBlocking(false);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            // Small operations may go by UDP for hours, while a firewall forgets this connection.
            TcpKeepAlive.enable(channel, timeout);
            this.polled = channel.register(polling, 0, this);
            this.sleptOn = channel.register(sleeping, 0);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Sets the operations for which the socket is selected. */
    void setInterest(int operations) {
        if (polled.interestOps() != operations) {
            polled.interestOps(operations);
            sleptOn.interestOps(operations);
            // A sleep that has begun does not see the change.
            sleptOn.selector().wakeup();
        }
    }

    /** Sets whether a writable socket ends the next sleep. Polling does not need this, since it tries to write anyway. */
    void wakeWhenWritable(boolean wanted) {
        sleptOn.interestOps(SelectionKey.OP_READ | (wanted ? SelectionKey.OP_WRITE : 0));
    }

    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            System.getLogger("io.jshmem").log(System.Logger.Level.DEBUG, "closing a socket", e);
        }
    }
}
