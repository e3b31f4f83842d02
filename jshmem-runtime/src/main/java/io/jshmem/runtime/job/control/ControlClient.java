package io.jshmem.runtime.job.control;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The client's end of a control connection. Any thread may send, and one thread must keep receiving. */
public final class ControlClient implements AutoCloseable {
    static final int PROTOCOL_VERSION = 0x6a73_0005;

    private final Selector selector;
    private final FrameChannel frames;
    private final SocketAddress local;

    private ControlClient(SocketChannel socket, Selector selector) throws IOException {
        this.selector = selector;
        this.local = socket.getLocalAddress();
        this.frames = new FrameChannel(socket, selector, null);
    }

    /**
     * Connects as the PE or agent with this number. Over TCP both ends prove the secret, and the server checks that it listens on the address
     * that the client dialed, so that a program at another address cannot relay the connection. An interrupt makes it fail.
     *
     * @throws ProtocolException if something answers that is not this job's server
     */
    public static ControlClient connect(
            SocketAddress server, JobSecret secret, ControlFrame.Type hello, int number, Duration timeout)
            throws IOException {
        return connect(server, secret, ControlFrame.of(hello, number), timeout, false);
    }

    /** As {@link #connect}, for a PE whose server's address may be forwarded, as that of a container's service is. */
    public static ControlClient connectForwarded(InetSocketAddress server, JobSecret secret, int pe, Duration timeout)
            throws IOException {
        return connect(server, secret, ControlFrame.of(ControlFrame.Type.PE_HELLO, pe), timeout, true);
    }

    private static ControlClient connect(
            SocketAddress server, JobSecret secret, ControlFrame hello, Duration timeout, boolean forwarded)
            throws IOException {
        int timeoutMs = Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE);
        SocketChannel socket = server instanceof InetSocketAddress ? SocketChannel.open() : SocketChannel.open(server);
        Closeable opened = socket;
        try {
            Selector selector = Selector.open();
            opened = () -> FrameChannel.close(selector, socket);
            if (server instanceof InetSocketAddress) {
                socket.socket().connect(server, timeoutMs);
                if (socket.getLocalAddress().equals(server)) {
                    throw new ConnectException("nothing listens there, and the socket connected to itself");
                }
                socket.socket().setTcpNoDelay(true);
            }
            ControlClient client = new ControlClient(socket, selector);
            client.join(server, secret, hello, timeoutMs, forwarded);
            return client;
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    private void join(SocketAddress server, JobSecret secret, ControlFrame hello, int timeoutMs, boolean forwarded)
            throws IOException {
        ControlFrame greeting = receive(timeoutMs);
        if (greeting.type() != ControlFrame.Type.GREETING || greeting.number() != PROTOCOL_VERSION) {
            throw new ProtocolException("another program or another version of jshmem listens there");
        }
        byte[] data = new byte[0];
        if (server instanceof InetSocketAddress dialed) {
            byte[] address = forwarded ? new byte[0] : FrameSigner.endpoint(dialed);
            data = JobSecret.randomBytes(FrameSigner.NONCE_BYTES + address.length);
            System.arraycopy(address, 0, data, FrameSigner.NONCE_BYTES, address.length);
            frames.signWith(
                    FrameSigner.ofClient(secret, greeting.data(), data),
                    FrameSigner.ofServer(secret, greeting.data(), data));
        }
        send(new ControlFrame(hello.type(), hello.number(), data));
        try {
            receive(timeoutMs);
        } catch (EOFException | ProtocolException refused) {
            throw server instanceof InetSocketAddress
                    ? new ProtocolException("the job that listens there has another secret")
                    : refused;
        }
    }

    /** Enables {@link TcpKeepAlive} on a TCP connection. */
    public void keepAlive(Duration timeout) throws IOException {
        TcpKeepAlive.enable(frames.socket, timeout);
    }

    /** Returns the address of the other end of a TCP connection. */
    public InetAddress serverAddress() {
        return frames.socket.socket().getInetAddress();
    }

    /** Returns the address of this end of a TCP connection. */
    public InetAddress localAddress() {
        return ((InetSocketAddress) local).getAddress();
    }

    /** Never blocks. {@link #receive} reports a failure, after the frames that arrived before it. */
    public void send(ControlFrame frame) {
        frames.send(frame);
    }

    /** Waits for the next frame. It ignores interrupts and keeps the flag. */
    public ControlFrame receive() throws IOException {
        return receive(Long.MAX_VALUE);
    }

    private ControlFrame receive(long timeoutMs) throws IOException {
        long startNs = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                frames.flush();
                ControlFrame frame = frames.poll(ControlFrame.MAX_DATA_BYTES);
                if (frame != null) {
                    return frame;
                }
                long leftMs = timeoutMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
                if (leftMs <= 0) {
                    throw new SocketTimeoutException("Read timed out");
                }
                interrupted |= Thread.interrupted();
                selector.select(_ -> {}, leftMs);
            }
        } catch (ClosedSelectorException e) {
            throw new IOException("the connection was closed", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        FrameChannel.close(selector, frames.socket);
    }
}
