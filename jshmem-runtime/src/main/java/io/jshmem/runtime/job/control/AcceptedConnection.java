package io.jshmem.runtime.job.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The server's end of a control connection. The client's first frame must be small, and over TCP it must prove the
 * secret. Only the server's thread calls the methods that {@link ControlConnection} lacks.
 */
final class AcceptedConnection implements ControlConnection {
    private static final int MAX_HELLO_BYTES = 48;

    private final FrameChannel frames;
    private final JobSecret secret;
    private final Duration timeout;
    private final Executor executor;
    private final ControlConnection.Handler handler;
    private final byte[] challenge;
    private final long acceptedNs = System.nanoTime();
    private volatile boolean closing;

    /** Null until the client has joined. */
    private @Nullable Client client;

    AcceptedConnection(
            SocketChannel socket,
            byte[] challenge,
            Selector selector,
            JobSecret secret,
            Duration timeout,
            Executor executor,
            ControlConnection.Handler handler)
            throws IOException {
        this.challenge = challenge;
        this.secret = secret;
        this.timeout = timeout;
        this.executor = executor;
        this.handler = handler;
        if (socket.getRemoteAddress() instanceof InetSocketAddress remote) {

            socket.socket().setTcpNoDelay(true);
            if (!remote.getAddress().isLoopbackAddress()) {
                TcpKeepAlive.enable(socket, timeout);
            }
        }
        this.frames = new FrameChannel(socket, selector, this);
    }

    void greet() {
        send(new ControlFrame(ControlFrame.Type.GREETING, ControlClient.PROTOCOL_VERSION, challenge));
    }

    /** Reads at most one frame, so that no client keeps the others waiting. */
    void onReady() {
        try {
            ControlFrame frame = frames.poll(client == null ? MAX_HELLO_BYTES : ControlFrame.MAX_DATA_BYTES);
            if (frame != null && client == null) {
                join(frame);
            } else if (frame != null) {
                executor.execute(() -> handler.onFrame(this, frame));
            }
            // Read last, since the flush cancels the request of an earlier close.
            if (frames.flush() && closing) {
                drop();
            }
        } catch (IOException | RuntimeException brokenOrMalformed) {
            drop();
        }
    }

    private void join(ControlFrame hello) throws IOException {
        InetAddress own = InetAddress.getLoopbackAddress();
        InetAddress others = own;
        if (frames.socket.getLocalAddress() instanceof InetSocketAddress local) {
            authenticate(hello, local);
            own = local.getAddress();
            others = frames.socket.socket().getInetAddress();
        }
        client = new Client(hello.type() == ControlFrame.Type.AGENT_HELLO, hello.number(), others, own);
        send(ControlFrame.of(ControlFrame.Type.WELCOME, hello.number()));
        executor.execute(() -> handler.onJoin(this));
    }

    private void authenticate(ControlFrame signedHello, InetSocketAddress local) throws ProtocolException {
        byte[] data = FrameSigner.unsignedData(signedHello);
        FrameSigner receiving = FrameSigner.ofClient(secret, challenge, data);
        receiving.check(signedHello);
        byte[] dialedAddress = Arrays.copyOfRange(data, FrameSigner.NONCE_BYTES, data.length);
        if (dialedAddress.length > 0 && !Arrays.equals(dialedAddress, FrameSigner.endpoint(local))) {
            throw new ProtocolException("the hello was meant for another address");
        }
        frames.signWith(FrameSigner.ofServer(secret, challenge, data), receiving);
    }

    void dropIfSilent() {
        if (client == null && Duration.ofNanos(System.nanoTime() - acceptedNs).compareTo(timeout) > 0) {
            drop();
        }
    }

    /** Closes the connection at once. */
    void drop() {
        boolean joined = client != null && frames.socket.isOpen();
        FrameChannel.close(frames.socket);
        if (joined) {
            executor.execute(() -> handler.onClose(this));
        }
    }

    @Override
    public Client client() {
        return requireNonNull(client);
    }

    @Override
    public void send(ControlFrame frame) {
        frames.send(frame);
    }

    @Override
    public void close() {
        closing = true;
        frames.requestFlush();
    }
}
