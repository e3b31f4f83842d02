package io.jshmem.runtime.job.control;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.crypto.Mac;

/** Accepts and serves control connections on its own thread, and closes those that do not authenticate. */
public final class ControlServer implements AutoCloseable {
    /** Large enough for all PEs of a large job to connect at once. The kernel lowers it to its own limit. */
    private static final int BACKLOG = 65_535;

    /** How often silent strangers are dropped, and accepting resumes after a failure. */
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);

    private final ServerSocketChannel listener;
    private final SocketAddress address;
    private final Selector selector;
    private final JobSecret secret;
    private final Duration timeout;
    private final Executor executor;
    private final ControlConnection.Handler handler;
    private final CompletableFuture<Boolean> listenerClosed = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean accepting = true;
    private volatile boolean serving = true;

    /**
     * Listens at an address. Whoever can reach a Unix-domain socket may join without the secret, so that must be in a directory that only this user can enter.
     *
     * @param timeout how long a client may take to authenticate, and its host to answer keepalive probes
     * @param executor where {@code handler} is called; it must keep the order
     */
    public ControlServer(
            SocketAddress at, JobSecret secret, Duration timeout, Executor executor, ControlConnection.Handler handler)
            throws IOException {
        this.secret = secret;
        this.timeout = timeout;
        this.executor = executor;
        this.handler = handler;
        listener = at instanceof InetSocketAddress
                ? ServerSocketChannel.open()
                : ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            address = listener.bind(at, BACKLOG).getLocalAddress();
            listener.configureBlocking(false);
            selector = Selector.open();
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        listener.register(selector, SelectionKey.OP_ACCEPT);
        thread = DaemonThreads.start("jshmem-control-server", this::serve);
    }

    /** Initializes the JDK's sockets, which takes about as long as all that a launcher does before it listens. */
    public static void preload() {
        try {
            FrameChannel.close(ServerSocketChannel.open(StandardProtocolFamily.UNIX), Selector.open());
        } catch (IOException reportedByTheServer) {
            // The server meets the same failure.
        }
    }

    /** Returns where it listens. */
    public SocketAddress address() {
        return address;
    }

    private void serve() {
        try {
            if (address instanceof InetSocketAddress) {
                // The JDK opens files to load its HMAC, and strangers might later use up the descriptors.
                Mac _ = JobSecret.hmac(new byte[1]);
            }
            long sweptNs = System.nanoTime();
            while (serving) {
                // An interrupt would end every later wait at once.
                boolean _ = Thread.interrupted();
                selector.select(this::onReady, SWEEP_INTERVAL.toMillis());
                if (!accepting && listener.isOpen()) {
                    listener.close();
                    // The selector releases the socket only in its next round.
                    selector.selectNow(this::onReady);
                    listenerClosed.complete(true);
                }
                if (System.nanoTime() - sweptNs >= SWEEP_INTERVAL.toNanos()) {
                    sweptNs = System.nanoTime();
                    forEachConnection(AcceptedConnection::dropIfSilent);
                    if (listener.isOpen()) {
                        listener.keyFor(selector).interestOps(SelectionKey.OP_ACCEPT);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            forEachConnection(AcceptedConnection::drop);
            FrameChannel.close(listener, selector);
            listenerClosed.complete(true);
        }
    }

    private void forEachConnection(Consumer<AcceptedConnection> action) {
        for (SelectionKey key : selector.keys()) {
            if (key.attachment() instanceof AcceptedConnection connection) {
                action.accept(connection);
            }
        }
    }

    private void onReady(SelectionKey key) {
        if (key.attachment() instanceof AcceptedConnection connection) {
            connection.onReady();
            return;
        }
        try {
            // Drawing the challenge needs a descriptor too. If there is none, the client must stay in the backlog.
            byte[] challenge =
                    address instanceof InetSocketAddress ? JobSecret.randomBytes(FrameSigner.NONCE_BYTES) : new byte[0];
            SocketChannel socket = listener.accept();
            if (socket != null) {
                adopt(socket, challenge);
            }
        } catch (IOException | ShmemException e) {
            key.interestOps(0);
            System.err.println("jshmem: cannot accept a control connection yet: " + e.getMessage());
        }
    }

    private void adopt(SocketChannel socket, byte[] challenge) {
        try {
            new AcceptedConnection(socket, challenge, selector, secret, timeout, executor, handler).greet();
        } catch (IOException reset) {
            FrameChannel.close(socket);
        }
    }

    /** Stops accepting connections, and keeps the existing ones. */
    public void stopAccepting() {
        accepting = false;
        selector.wakeup();
        listenerClosed.join();
    }

    /** Closes every connection and the listener, and ends the thread. */
    @Override
    public void close() {
        serving = false;
        selector.wakeup();
        DaemonThreads.join(thread);
    }
}
