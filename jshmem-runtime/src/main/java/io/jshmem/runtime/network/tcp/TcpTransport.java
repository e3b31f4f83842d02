package io.jshmem.runtime.network.tcp;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.Routes;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.PortRange;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.TrafficCounters;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.agrona.collections.ArrayListUtil;
import org.jspecify.annotations.Nullable;

/** One PE's listening socket and connections. */
public final class TcpTransport implements StreamTransport {
    /** Up to this many connections are read at every poll, which is faster than selecting first. */
    private static final int MAX_READ_WITHOUT_SELECT = 2;

    /** How often those polls also look at the listening socket and at handshakes. */
    private static final long SELECT_NS = 50_000;

    /** A connection that sends no hello is closed after this long, or to make room. A PE that was only slow reconnects. */
    private static final long HELLO_TIMEOUT_NS = 10_000_000_000L;

    private static final int EXTRA_UNAUTHENTICATED = 64;
    private static final int BACKLOG = 4096;

    /** A TCP header with time stamps. */
    private static final int TCP_HEADER = 32;

    private static final int JUMBO_MTU = 9216;

    long nowNs = System.nanoTime();
    long sentBytes;

    private final int myPe;
    private final StreamCredentials credentials;
    private final Duration timeout;
    private final Selector sleeping;
    private final Selector polling;
    private final InetAddress ip;

    /** Null if no port was free. This PE then opens all of its connections itself. */
    private final @Nullable ServerSocketChannel server;

    private final ArrayList<TcpStream> opening = new ArrayList<>();
    private final List<TcpStream> opened = new ArrayList<>();
    private final ArrayList<TcpStream> full = new ArrayList<>();

    /** Accepted connections that have not sent a hello yet, with their arrival times, oldest first. */
    private final SequencedMap<TcpHandshake, Long> unauthenticated = new LinkedHashMap<>();

    private final Consumer<SelectionKey> onSelected = this::onSelected;
    private List<EndpointAddress> addresses = List.of();
    private @Nullable TcpStream[] streams = new TcpStream[0];
    private @Nullable Listener listener;
    private long selectedNs = nowNs;
    private boolean worked;

    /**
     * Listens, on a port of {@code udp.ports} if that is set.
     *
     * @param sleeping the selector on which the progress thread sleeps
     * @param besideUdp whether peers can reach this PE by UDP, so that it can do without a port
     * @throws BindException if it needs a port, and none is free
     */
    public TcpTransport(
            Settings settings,
            InetAddress ip,
            int myPe,
            StreamCredentials credentials,
            Selector sleeping,
            boolean besideUdp)
            throws IOException {
        this.myPe = myPe;
        this.credentials = credentials;
        this.timeout = settings.duration(Setting.UDP_TIMEOUT);
        this.sleeping = sleeping;
        this.ip = ip;
        this.polling = Selector.open();
        ServerSocketChannel listening = null;
        try {
            listening = PortRange.bind(settings, "TCP", ip, myPe, port -> listen(ip, port));
        } catch (IOException | RuntimeException e) {
            if (!besideUdp || !(e instanceof BindException)) {
                polling.close();
                throw e;
            }
        }
        this.server = listening;
    }

    private static ServerSocketChannel listen(InetAddress ip, int port) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            channel.bind(new InetSocketAddress(ip, port), BACKLOG).configureBlocking(false);
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Returns the port that it listens on, or 0. */
    public int port() {
        return server == null ? 0 : server.socket().getLocalPort();
    }

    @Override
    public void start(List<EndpointAddress> addresses, Listener listener) throws IOException {
        this.addresses = addresses;
        this.listener = listener;
        streams = new TcpStream[addresses.size()];
        if (server != null) {
            server.register(polling, SelectionKey.OP_ACCEPT);
            server.register(sleeping, SelectionKey.OP_ACCEPT);
        }
    }

    @Override
    public boolean poll(long nowNs, boolean spinning) {
        this.nowNs = nowNs;
        worked = false;
        boolean due = nowNs - selectedNs >= SELECT_NS;
        if (opened.size() <= MAX_READ_WITHOUT_SELECT) {
            for (int i = 0; i < opened.size(); i++) {
                opened.get(i).onReady();
            }
        }
        if (due || opened.size() > MAX_READ_WITHOUT_SELECT) {
            select();
        }
        if (due) {
            selectedNs = nowNs;
            runTimers();
        }
        return worked;
    }

    private void select() {
        try {
            polling.selectNow(onSelected);
        } catch (IOException e) {
            throw new ShmemException("cannot poll its TCP sockets: " + e, e);
        }
    }

    private void onSelected(SelectionKey key) {
        if (!(key.attachment() instanceof TcpConnection connection)) {
            accept();
        } else if (key.isValid()) {
            worked |= connection.owner instanceof TcpHandshake;
            connection.owner.onReady();
        }
    }

    private void accept() {
        try {
            // Bounded, so that a flood of unauthenticated connections cannot hold the lock.
            for (int accepted = 0; accepted < EXTRA_UNAUTHENTICATED; accepted++) {
                SocketChannel channel = requireNonNull(server).accept();
                if (channel == null) {
                    return;
                }
                TcpHandshake handshake = new TcpHandshake(
                        this, new TcpConnection(channel, polling, sleeping, timeout), StreamCredentials.NOBODY);
                unauthenticated.put(handshake, nowNs);
                worked = true;
                handshake.onReady();
                if (unauthenticated.size() > addresses.size() + EXTRA_UNAUTHENTICATED) {
                    unauthenticated.pollFirstEntry().getKey().connection.close();
                }
            }
        } catch (IOException e) {
            throw noSocket(e);
        }
    }

    private void runTimers() {
        for (int i = opening.size() - 1; i >= 0; i--) {
            if (opening.get(i).advanceConnect(nowNs)) {
                ArrayListUtil.fastUnorderedRemove(opening, i);
            }
        }
        while (!unauthenticated.isEmpty()
                && nowNs - unauthenticated.firstEntry().getValue() > HELLO_TIMEOUT_NS) {
            unauthenticated.pollFirstEntry().getKey().connection.close();
        }
    }

    @Override
    public boolean prepareForSleep() {
        for (int i = full.size() - 1; i >= 0; i--) {
            if (!full.get(i).prepareForSleep()) {
                ArrayListUtil.fastUnorderedRemove(full, i);
            }
        }
        for (int i = 0; i < opening.size(); i++) {
            if (opening.get(i).hasShortTimer()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public TrafficCounters traffic() {
        return new TrafficCounters(0, sentBytes, 0, 0);
    }

    @Override
    public void close() throws IOException {
        try (polling;
                server) {
            for (SelectionKey key : List.copyOf(polling.keys())) {
                if (key.attachment() instanceof TcpConnection connection) {
                    connection.close();
                }
            }
        }
    }

    @Override
    public TcpStream stream(int pe) {
        TcpStream stream = streams[pe];
        if (stream == null) {
            stream = new TcpStream(this, pe, myPe < pe);
            streams[pe] = stream;
            opening.add(stream);
        }
        return stream;
    }

    Listener listener() {
        return requireNonNull(listener);
    }

    /** Returns a handshake on a socket that has yet to connect. */
    TcpHandshake newOutgoing(int pe) {
        try {
            return new TcpHandshake(this, new TcpConnection(SocketChannel.open(), polling, sleeping, timeout), pe);
        } catch (IOException e) {
            throw noSocket(e);
        }
    }

    private ShmemException noSocket(IOException cause) {
        return new ShmemException(
                "cannot make a TCP socket: " + cause.getMessage() + ". A PE needs one for each peer, and has "
                        + opened.size() + " connected; raise ulimit -n to "
                        + ProcessLimits.descriptorsWith(addresses.size() - opened.size()),
                cause);
    }

    boolean isListening(int pe) {
        return addresses.get(pe).tcpPort() != 0;
    }

    /** Starts to connect a socket to a PE, from this PE's address. */
    void connect(SocketChannel channel, int pe) throws IOException {
        EndpointAddress peer = addresses.get(pe);
        if (Routes.needsBinding(ip, peer.ip())) {
            channel.bind(new InetSocketAddress(ip, 0));
        }
        channel.connect(new InetSocketAddress(peer.ip(), peer.tcpPort()));
    }

    byte[] hello(int pe) {
        return credentials.hello(myPe, pe, addresses.get(pe).nonce());
    }

    /** Returns the PE whose genuine hello this is, or {@link StreamCredentials#NOBODY}. */
    int sender(byte[] hello) {
        int pe = credentials.sender(hello, myPe, addresses.get(myPe).nonce());
        return pe < streams.length && pe != myPe ? pe : StreamCredentials.NOBODY;
    }

    /** Returns how many bytes fill one packet to a PE. */
    int fullPacket(int pe) {
        EndpointAddress own = addresses.get(myPe);
        int mtu = Math.min(JUMBO_MTU, Math.min(own.mtu(), addresses.get(pe).mtu()));
        return mtu - EndpointAddress.ipHeader(own.ip()) - TCP_HEADER;
    }

    /** Removes a connection from the unauthenticated ones. */
    void forget(TcpHandshake handshake) {
        unauthenticated.remove(handshake);
    }

    void onRefused(TcpStream stream) {
        full.add(stream);
    }

    void onOpened(TcpStream stream, TcpConnection connection) {
        opened.add(stream);
        connection.setInterest(SelectionKey.OP_READ);
    }
}
