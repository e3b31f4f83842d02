package io.jshmem.runtime.job.control;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;

/**
 * The client's end of a control connection. It uses a plain socket, because loading Netty would slow down every PE's
 * start. Any thread may send, and one thread receives. Use platform threads, because an interrupt closes a socket that
 * a virtual thread is blocked on.
 */
public final class ControlClient implements AutoCloseable {
    static final int PROTOCOL_VERSION = 0x6a73_0005;

    private final Socket socket;
    private final InetAddress localAddress;
    private final DataInputStream in;

    private final FrameSigner sending;
    private final FrameSigner receiving;

    /** Reads the server's greeting, and authenticates. */
    private ControlClient(Socket socket, JobSecret secret, ControlFrame.Type hello, int number, byte[] dialedAddress)
            throws IOException {
        this.socket = socket;
        this.localAddress = socket.getLocalAddress();
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        ControlFrame greeting = read(in);
        if (greeting.type() != ControlFrame.Type.GREETING || greeting.number() != PROTOCOL_VERSION) {
            throw new ProtocolException("another program or another version of jshmem listens there");
        }
        byte[] data = new byte[FrameSigner.NONCE_BYTES + dialedAddress.length];
        new SecureRandom().nextBytes(data);
        System.arraycopy(dialedAddress, 0, data, FrameSigner.NONCE_BYTES, dialedAddress.length);
        this.sending = FrameSigner.ofClient(secret, greeting.data(), data);
        this.receiving = FrameSigner.ofServer(secret, greeting.data(), data);
        send(new ControlFrame(hello, number, data));
        try {
            receive();
        } catch (EOFException | ProtocolException refused) {
            throw new ProtocolException("the job that listens there has another secret");
        }
    }

    /**
     * Connects and authenticates as the PE or agent with this number. The server checks that it listens on the address
     * that the client dialed, so that a program at another address cannot relay the connection.
     *
     * @throws ProtocolException if something answers that is not this job's server
     */
    public static ControlClient connect(
            InetSocketAddress server, JobSecret secret, ControlFrame.Type hello, int number, Duration timeout)
            throws IOException {
        return connect(server, secret, hello, number, timeout, FrameSigner.endpoint(server));
    }

    /** As {@link #connect}, for a PE whose server's address may be forwarded, as that of a container's service is. */
    public static ControlClient connectForwarded(InetSocketAddress server, JobSecret secret, int pe, Duration timeout)
            throws IOException {
        return connect(server, secret, ControlFrame.Type.PE_HELLO, pe, timeout, new byte[0]);
    }

    private static ControlClient connect(
            InetSocketAddress server,
            JobSecret secret,
            ControlFrame.Type hello,
            int number,
            Duration timeout,
            byte[] dialedAddress)
            throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            int timeoutMs = Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE);
            socket.connect(server, timeoutMs);
            if (socket.getLocalSocketAddress().equals(server)) {
                throw new ConnectException("nothing listens there, and the socket connected to itself");
            }
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(timeoutMs);
            ControlClient client = new ControlClient(socket, secret, hello, number, dialedAddress);
            socket.setSoTimeout(0);
            return client;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /**
     * Enables TCP keepalive, which closes the connection when the other host stops answering. The host of a paused
     * process still answers.
     */
    public void keepAlive(Duration timeout) throws IOException {
        socket.setKeepAlive(true);
        for (var option : TcpKeepAlive.options(timeout).entrySet()) {
            if (socket.supportedOptions().contains(option.getKey())) {
                socket.setOption(option.getKey(), option.getValue());
            }
        }
    }

    public InetAddress serverAddress() {
        return socket.getInetAddress();
    }

    public InetAddress localAddress() {
        return localAddress;
    }

    public synchronized void send(ControlFrame unsigned) throws IOException {
        ControlFrame frame = sending.sign(unsigned);
        byte[] prefix = frame.prefix();
        byte[] bytes = Arrays.copyOf(prefix, prefix.length + frame.data().length);
        System.arraycopy(frame.data(), 0, bytes, prefix.length, frame.data().length);
        socket.getOutputStream().write(bytes);
    }

    public ControlFrame receive() throws IOException {
        return receiving.check(read(in));
    }

    private static ControlFrame read(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < ControlFrame.HEADER_BYTES
                || length > ControlFrame.HEADER_BYTES + ControlFrame.MAX_DATA_BYTES + FrameSigner.SIGNATURE_BYTES) {
            throw new ProtocolException("what listens there does not speak jshmem's protocol");
        }
        byte[] body = new byte[length];
        in.readFully(body);
        try {
            return ControlFrame.decode(ByteBuffer.wrap(body));
        } catch (IndexOutOfBoundsException e) {
            throw new ProtocolException("what listens there sent a frame of unknown type " + body[0]);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released either way.
        }
    }
}
