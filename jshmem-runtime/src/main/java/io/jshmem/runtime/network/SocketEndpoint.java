package io.jshmem.runtime.network;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.core.NetworkCosts;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.MultiRailTransport;
import io.jshmem.runtime.network.stream.NetworkEndpoint;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.WaitSet;
import io.jshmem.runtime.network.tcp.TcpTransport;
import io.jshmem.runtime.network.udp.UdpTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.AgronaAccess;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.channels.Selector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Opens the transports that the settings ask for, and owns their sockets. {@code auto} also works with only one. */
final class SocketEndpoint implements NetworkEndpoint {
    private static final int ETHERNET_MTU = 1500;

    /** Where the progress thread sleeps. */
    private final Selector selector;

    private final EndpointAddress address;
    private final int myPe;
    private @Nullable UdpTransport udp;
    private @Nullable TcpTransport tcp;
    private @Nullable String noUdpPort;

    SocketEndpoint(
            Settings settings,
            Bootstrap bootstrap,
            InetAddress ip,
            boolean roomForUdp,
            SharedMemoryFileOwner files,
            Consumer<Throwable> onFailure)
            throws IOException {
        Bootstrap.Identity identity = bootstrap.identity();
        this.myPe = identity.myPe();

        boolean wantedTcp = wantsTcp(settings);
        boolean auto = settings.is(Setting.TRANSPORT, "auto");
        boolean wantsUdp = wantsUdp(settings)
                && roomForUdp
                && (!auto || AgronaAccess.isGranted())
                && isUsableByAeron(settings, settings.shmDirectory());
        if (wantsUdp && !AgronaAccess.isGranted()) {
            throw new ShmemException(AgronaAccess.refusal("the UDP transport"));
        }
        NetworkInterface networkInterface = NetworkInterface.getByInetAddress(ip);
        int mtu = networkInterface == null ? ETHERNET_MTU : networkInterface.getMTU();
        long nonce = StreamCredentials.newNonce();
        StreamCredentials credentials = new StreamCredentials(bootstrap.secret());
        this.selector = Selector.open();
        try {
            if (wantsUdp) {
                files.deleteAtExit();
                Path directory = files.createDirectory(NetworkTransport.FOLDER);
                UdpTransport.Site site = new UdpTransport.Site(
                        ip, mtu, myPe, identity.nPes(), nonce, directory.resolve("aeron"), wantedTcp);
                try {
                    udp = new UdpTransport(settings, site, credentials, selector, onFailure);
                } catch (BindException noFreePort) {
                    if (!auto) {
                        throw noFreePort;
                    }
                    noUdpPort = noFreePort.getMessage();
                }
            }
            if (wantedTcp) {
                tcp = new TcpTransport(settings, ip, myPe, credentials, selector, auto && udp != null);
            }
        } catch (IOException | RuntimeException | InternalError e) {
            close();
            throw e;
        }
        this.address = new EndpointAddress(
                ip,
                udp == null ? 0 : udp.port(),
                tcp == null ? 0 : tcp.port(),
                udp == null ? 0 : udp.largestDatagram(),
                mtu,
                nonce,
                "",
                identity.hostName());
    }

    @Override
    public EndpointAddress address() {
        return address;
    }

    @Override
    public WaitSet waitSet() {
        return WaitSet.of(selector);
    }

    @Override
    public NetworkCosts costs() {
        return NetworkCosts.SOCKETS;
    }

    static boolean wantsUdp(Settings settings) {
        return !settings.is(Setting.TRANSPORT, "tcp") && !settings.usesFabric();
    }

    /** Aeron needs ASCII file names. With any other name {@code auto} does without UDP, and the other settings fail. */
    static boolean isUsableByAeron(Settings settings, Path shmDirectory) throws IOException {
        Path directory = shmDirectory.toRealPath();
        boolean ascii = StandardCharsets.US_ASCII.newEncoder().canEncode(directory.toString());
        if (!ascii && !settings.is(Setting.TRANSPORT, "auto")) {
            throw new ShmemException("UDP needs a shm.dir whose name is all ASCII, not " + directory
                    + "; choose another, or use --transport auto or tcp");
        }
        return ascii;
    }

    static boolean wantsTcp(Settings settings) {
        return !settings.is(Setting.TRANSPORT, "udp");
    }

    @Override
    public StreamTransport choose(List<EndpointAddress> addresses, Consumer<String> warnings) {
        List<EndpointAddress> noUdp = without(addresses, EndpointAddress::udpPort);
        List<EndpointAddress> noTcp = without(addresses, EndpointAddress::tcpPort);
        if (!noUdp.isEmpty() && !noTcp.isEmpty()) {
            throw new ShmemException(noTcp.getFirst() + " has no free TCP port in udp.ports, and " + noUdp.getFirst()
                    + " has no free UDP port or lacks the JVM flag for UDP; widen udp.ports");
        }
        if (!noUdp.isEmpty()) {
            if (noUdpPort != null && noUdp.getFirst().equals(address)) {
                warnings.accept(noUdpPort + ". So TCP carries everything; widen udp.ports");
            }
            return requireNonNull(tcp);
        }
        if (tcp == null) {
            return requireNonNull(udp);
        }
        if (myPe == 0 && noTcp.size() > 1) {
            warnings.accept(noTcp.size() + " PEs, such as " + noTcp.getFirst() + ", have no free TCP port in udp.ports,"
                    + " so UDP carries everything between those, and their large transfers are slow. Widen udp.ports");
        }
        return new MultiRailTransport(requireNonNull(udp), tcp, myPe);
    }

    private static List<EndpointAddress> without(List<EndpointAddress> addresses, ToIntFunction<EndpointAddress> port) {
        return addresses.stream().filter(one -> port.applyAsInt(one) == 0).toList();
    }

    @Override
    public void close() throws IOException {
        try (StreamTransport _ = tcp;
                StreamTransport _ = udp) {
            // Closed first, since a socket stays open until every selector has deregistered it.
            selector.close();
        }
    }
}
