package io.jshmem.runtime.control;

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
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;

/**
 * The calling end of a control connection: a plain socket, because every PE pays for its start. Any thread may send;
 * one thread receives. An interrupt closes a socket that a virtual thread is blocked on, so use platform threads.
 */
public final class ControlClient implements AutoCloseable {
    static final int PROTOCOL_VERSION = 0x6a73_0003;

    private final Socket socket;
    private final InetAddress localAddress;
    private final DataInputStream in;

    private ControlClient(Socket socket) throws IOException {
        this.socket = socket;
        this.localAddress = socket.getLocalAddress();
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /**
     * Connects and joins as {@code hello} number {@code number}.
     *
     * @throws ProtocolException if something answers that is not this job's server
     */
    public static ControlClient connect(
            InetSocketAddress server, Secret secret, Frame.Type hello, int number, Duration limit) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            int limitMs = Math.clamp(limit.toMillis(), 1, Integer.MAX_VALUE);
            socket.connect(server, limitMs);
            if (socket.getLocalSocketAddress().equals(server)) {
                throw new ConnectException("nothing listens there, and the socket connected to itself");
            }
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(limitMs);
            ControlClient client = new ControlClient(socket);
            client.join(secret, hello, number);
            socket.setSoTimeout(0);
            return client;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private void join(Secret secret, Frame.Type hello, int number) throws IOException {
        Frame greeting = receive();
        if (greeting.type() != Frame.Type.GREETING || greeting.number() != PROTOCOL_VERSION) {
            throw new ProtocolException("another program or another version of jshmem listens there");
        }
        send(new Frame(hello, number, secret.proof(hello, number, greeting.data())));
        try {
            if (MessageDigest.isEqual(receive().data(), secret.proof(Frame.Type.WELCOME, number, greeting.data()))) {
                return;
            }
        } catch (EOFException refused) {
            // Reported below, like a wrong answer.
        }
        throw new ProtocolException("the job that listens there has another secret");
    }

    /** Has the kernel end the connection when the other host stops answering. A paused process still answers. */
    public void keepAlive(Duration limit) throws IOException {
        socket.setKeepAlive(true);
        for (var option : KeepAlive.options(limit).entrySet()) {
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

    public synchronized void send(Frame frame) throws IOException {
        byte[] prefix = frame.prefix();
        byte[] bytes = Arrays.copyOf(prefix, prefix.length + frame.data().length);
        System.arraycopy(frame.data(), 0, bytes, prefix.length, frame.data().length);
        socket.getOutputStream().write(bytes);
    }

    public Frame receive() throws IOException {
        int length = in.readInt();
        if (length < Frame.HEADER_BYTES || length > Frame.HEADER_BYTES + Frame.MAX_DATA_BYTES) {
            throw new ProtocolException("what listens there does not speak jshmem's protocol");
        }
        byte[] body = new byte[length];
        in.readFully(body);
        try {
            return Frame.decode(ByteBuffer.wrap(body));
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
