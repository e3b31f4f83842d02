package io.jshmem.runtime.network.udp;

import static java.util.Objects.requireNonNull;

import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.jshmem.ShmemException;
import io.jshmem.runtime.core.RecursiveDoubling;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.PeerStream;
import io.jshmem.runtime.network.stream.PortRange;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.TrafficCounters;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.collections.ArrayListUtil;
import org.jspecify.annotations.Nullable;

/** One PE's media driver and Aeron streams. */
public final class UdpTransport implements StreamTransport {
    /**
     * Where and how a PE's transport runs.
     *
     * @param mtu the MTU of the interface
     * @param directory a private directory of this PE, for Aeron's files
     * @param besideTcp whether TCP is to carry bulk data
     */
    public record Site(InetAddress ip, int mtu, int myPe, int nPes, long nonce, Path directory, boolean besideTcp) {}

    /** How many peers get Aeron streams when TCP is also used. */
    private static final int BUDGET =
            AeronBufferSizes.TERMS_BUDGET / AeronBufferSizes.TERMS_PER_PEER / AeronBufferSizes.TERM_BESIDE_TCP;

    /** Aeron's control file and loss report. */
    private static final long CONTROL_FILES = 13 << 20;

    /** How often flow control is read and timers run: normally, and while something waits for them. */
    private static final long TICK_NS = 100_000;

    private static final long FAST_TICK_NS = 10_000;
    private static final long FAST_POLL_NS = 500_000;

    /** After a datagram of this size another is likely, and worth a system call to look for. */
    private static final int BULK_DATAGRAM = 1024;

    private static final int DATAGRAMS_PER_POLL = 32;

    long sentBytes;

    private final Site site;
    private final StreamCredentials credentials;
    private final Selector sleeping;
    private final AeronBufferSizes sizes;
    private final CongestionWindows windows;
    private final UdpSocketPoller sockets;
    private final AeronDriver driver;
    private final int port;
    private final @Nullable UdpStream[] streams;
    private final ArrayList<UdpStream> opening = new ArrayList<>();
    private final Queue<UdpStream> toConnect = new ArrayDeque<>();
    private final List<UdpStream> connected = new ArrayList<>();
    private final ArrayList<UdpStream> readable = new ArrayList<>();
    private List<EndpointAddress> addresses = List.of();
    private @Nullable Listener listener;
    private int admitted;
    private long nowNs = System.nanoTime();
    private long tickedNs = nowNs;
    private long fastPollStartNs = nowNs - FAST_POLL_NS;
    private boolean tickWanted;
    private boolean windowClosed;

    /** Whether the socket was empty at the last read. If not, there may be a backlog, so a poll reads more than one datagram. */
    private boolean drained = true;

    /**
     * Starts the media driver and binds its socket.
     *
     * @param sleeping the selector on which the progress thread sleeps
     */
    public UdpTransport(
            Settings settings,
            Site site,
            StreamCredentials credentials,
            Selector sleeping,
            Consumer<Throwable> onFailure)
            throws IOException {
        this.site = site;
        this.credentials = credentials;
        this.sleeping = sleeping;
        this.streams = new UdpStream[site.nPes];
        this.sizes = AeronBufferSizes.probe(
                settings, site.ip, site.mtu, AeronBufferSizes.term(settings, site.nPes - 1, site.besideTcp));
        this.windows = new CongestionWindows(sizes.window(), Math.max(sizes.window(), sizes.receiveBuffer() / 2));
        int streamId = credentials.streamId(site.nonce);
        this.sockets = new UdpSocketPoller(settings, site.myPe, streamId, this::onProbe, this::hasInbound);
        AeronDriver started = new AeronDriver(site, sizes, sockets, windows, onFailure);
        this.driver = started;
        try {
            this.port = PortRange.bind(
                    settings, "UDP", site.ip, site.myPe, at -> started.listen(site.ip, at, streamId, this::onImage));
        } catch (IOException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    /** Returns what a PE takes in the shared-memory directory once it has talked to the partners of collectives. */
    public static long fileBytes(Settings settings, int nPes, boolean besideTcp) {
        long peers = Math.min(nPes - 1, 2 * RecursiveDoubling.rounds(nPes));
        return CONTROL_FILES
                + (besideTcp ? Math.min(peers, BUDGET) : peers)
                        * AeronBufferSizes.TERMS_PER_PEER
                        * AeronBufferSizes.term(settings, nPes - 1, besideTcp);
    }

    /** Throws if a setting of a size is wrong on this host, whatever the link's MTU. */
    public static void check(Settings settings, InetAddress ip, int nPes, boolean besideTcp) throws IOException {
        AeronBufferSizes _ = AeronBufferSizes.probe(
                settings, ip, AeronBufferSizes.MIN_MTU, AeronBufferSizes.term(settings, nPes - 1, besideTcp));
    }

    public int port() {
        return port;
    }

    public int largestDatagram() {
        return sizes.mtu();
    }

    @Override
    public void start(List<EndpointAddress> addresses, Listener listener) throws IOException {
        this.addresses = addresses;
        this.listener = listener;
        sockets.dataChannel().register(sleeping, SelectionKey.OP_READ);
    }

    @Override
    public PeerStream stream(int pe) {
        UdpStream stream = peer(pe);
        if (!stream.wanted) {
            stream.wanted = true;
            scheduleOpen(stream);
        }
        return stream;
    }

    @Override
    public boolean poll(long nowNs, boolean spinning) {
        this.nowNs = nowNs;
        boolean worked = (tickWanted || nowNs - tickedNs >= (isPollingFast() ? FAST_TICK_NS : TICK_NS)) && tick();
        for (int i = 0; i < DATAGRAMS_PER_POLL; i++) {
            boolean first = drained;
            int session = sockets.receive();
            drained = session == UdpSocketPoller.NOTHING;
            if (drained) {
                break;
            }
            worked = true;
            onDatagram(session);
            if (first && sockets.receivedBytes < BULK_DATAGRAM) {
                break;
            }
        }
        for (int i = readable.size() - 1; i >= 0; i--) {
            deliver(i);
        }
        return worked;
    }

    private void onDatagram(int session) {
        UdpStream stream = session >= 0 && session < streams.length ? streams[session] : null;
        if (stream != null && stream.inbound != null) {
            stream.inbound.onDatagram();
            if (!stream.listed) {
                stream.listed = true;
                readable.add(stream);
            }
            if (sockets.receivedBytes >= BULK_DATAGRAM) {
                // The sender may be waiting for its window to move.
                pollFaster();
            }
        } else {
            // A heartbeat can show a loss.
            tickWanted = true;
            if (sockets.hasSetups()) {
                requireNonNull(listener).requestHousekeeping();
            }
        }
    }

    private void deliver(int index) {
        UdpStream stream = readable.get(index);
        InboundStream inbound = requireNonNull(stream.inbound);
        long before = inbound.position();
        if (inbound.mayHaveBytes()) {
            requireNonNull(listener).onReadable(stream.pe);
        }
        if (!inbound.mayHaveBytes()) {
            // A datagram that gave nothing to read has come behind a lost one.
            tickWanted |= inbound.position() == before;
            stream.listed = false;
            ArrayListUtil.fastUnorderedRemove(readable, index);
        }
    }

    /** Reads flow control, runs timers, and sends what that allows. Tells whether it sent data. */
    private boolean tick() {
        tickedNs = nowNs;
        tickWanted = false;
        for (int i = opening.size() - 1; i >= 0; i--) {
            if (opening.get(i).advanceConnect(nowNs)) {
                ArrayListUtil.fastUnorderedRemove(opening, i);
            }
        }
        driver.cycle(nowNs, true);
        // What a cycle finds takes effect in the next.
        int cycles = 0;
        for (long sent = -1; sent != sockets.sent; cycles++) {
            sent = sockets.sent;
            driver.cycle(nowNs, false);
        }
        windowClosed = false;
        for (int i = 0; i < connected.size(); i++) {
            windowClosed |= connected.get(i).hasUnsent();
        }
        return cycles > 1;
    }

    /** Sends what was written to a stream, as far as its window allows. */
    void push(UdpStream stream) {
        long sent;
        do {
            sent = sockets.sent;
            driver.cycle(nowNs, false);
        } while (sent != sockets.sent && stream.hasUnsent());
        windowClosed |= stream.hasUnsent();
    }

    /** Reads flow control more often for a moment. */
    void pollFaster() {
        fastPollStartNs = nowNs;
    }

    private boolean isPollingFast() {
        return windowClosed || windows.hasGaps() || nowNs - fastPollStartNs < FAST_POLL_NS;
    }

    @Override
    public void doHousekeeping() {
        for (UdpStream stream = toConnect.poll(); stream != null; stream = toConnect.poll()) {
            EndpointAddress peer = addresses.get(stream.pe);
            ExclusivePublication publication =
                    driver.connect(peer, stream.mtu(), credentials.streamId(peer.nonce()), site.myPe);
            if (publication == null) {
                stream.leaveToTcp();
                continue;
            }
            try {
                SelectionKey control = sockets.newestControlChannel().register(sleeping, 0);
                stream.connect(new UdpStream.Outbound(
                        publication, control, ByteBuffer.wrap(credentials.hello(site.myPe, stream.pe, peer.nonce()))));
            } catch (IOException e) {
                throw new ShmemException("cannot watch the UDP socket for PE " + stream.pe + ": " + e, e);
            }
            connected.add(stream);
        }
        while (sockets.hasSetups()) {
            int pe = sockets.nextSetupSession();
            if (!driver.acceptStream() && pe >= 0 && pe < streams.length) {
                send(PathProbe.Purpose.REFUSE, 0, pe);
            }
        }
        driver.serveClient();
        tickWanted = true;
    }

    @Override
    public boolean prepareForSleep() {
        boolean busy = isPollingFast() || tickWanted;
        for (int i = 0; i < connected.size(); i++) {
            connected.get(i).wakeOnControl(busy);
        }
        for (int i = 0; i < opening.size(); i++) {
            busy |= opening.get(i).hasShortTimer();
        }
        return busy;
    }

    @Override
    public String name() {
        return "udp";
    }

    @Override
    public TrafficCounters traffic() {
        return new TrafficCounters(sentBytes, 0, 0, driver.retransmissions());
    }

    @Override
    public void close() {
        driver.close();
    }

    private UdpStream peer(int pe) {
        UdpStream stream = streams[pe];
        if (stream == null) {
            stream = new UdpStream(
                    this, pe, Math.min(sizes.mtu(), addresses.get(pe).datagram()));
            streams[pe] = stream;
        }
        return stream;
    }

    private boolean hasInbound(int session) {
        UdpStream stream = session >= 0 && session < streams.length ? streams[session] : null;
        return stream != null && stream.inbound != null;
    }

    private void onImage(Image image) {
        int pe = image.sessionId();
        if (pe >= 0 && pe < streams.length && peer(pe).inbound == null) {
            peer(pe).inbound =
                    new InboundStream(image, hello -> credentials.sender(hello, site.myPe, site.nonce) == pe);
            onDatagram(pe);
        }
    }

    private void onProbe(DirectBuffer datagram) {
        PathProbe probe = PathProbe.decode(datagram, streams.length);
        if (probe == null) {
            return;
        }
        UdpStream stream = peer(probe.from());
        if (!probe.isRequest()) {
            stream.onAnswer(probe);
        } else if (admit(stream, probe.kind() == PathProbe.Purpose.FORCED_REQUEST)) {
            stream.granted = true;
            send(PathProbe.Purpose.GRANT, probe.size(), stream.pe);
        } else {
            send(PathProbe.Purpose.REFUSE, probe.size(), stream.pe);
        }
    }

    /** Sends a probe to the address that the job gave for a PE, never to where a datagram claims to come from. */
    void send(PathProbe.Purpose kind, int size, int pe) {
        EndpointAddress peer = addresses.get(pe);
        try {
            sockets.dataChannel()
                    .send(
                            new PathProbe(kind, site.myPe, size).encode(credentials.streamId(peer.nonce())),
                            new InetSocketAddress(peer.ip(), peer.udpPort()));
        } catch (IOException e) {
            // A local firewall refuses at once. The probe is repeated, and a lasting failure ends in a time-out.
            peer(pe).lastError = "UDP: " + e.getMessage();
        }
    }

    /** Counts a peer against the budget, and tells whether it may have streams. */
    boolean admit(UdpStream stream, boolean regardless) {
        if (regardless) {
            driver.requireStreams();
        }
        if (!stream.admitted && (regardless || !site.besideTcp || (admitted < BUDGET && hasRoomForPeer()))) {
            stream.admitted = true;
            admitted++;
        }
        return stream.admitted;
    }

    /** A directory that has been deleted has no usable space either. */
    private boolean hasRoomForPeer() {
        return site.directory.toFile().getUsableSpace() > (long) AeronBufferSizes.TERMS_PER_PEER * sizes.term();
    }

    /** Returns to the budget the slot of a peer that has refused a stream. */
    void release(UdpStream stream) {
        if (stream.admitted && !stream.granted) {
            stream.admitted = false;
            admitted--;
        }
    }

    void scheduleOpen(UdpStream stream) {
        opening.add(stream);
        tickWanted = true;
    }

    void connectLater(UdpStream stream) {
        toConnect.add(stream);
        requireNonNull(listener).requestHousekeeping();
    }
}
