package io.jshmem.runtime.network;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.control.Interfaces;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.runtime.stream.Address;
import io.jshmem.runtime.stream.Braid;
import io.jshmem.runtime.stream.Carrier;
import io.jshmem.runtime.stream.Credentials;
import io.jshmem.runtime.tcp.TcpCarrier;
import io.jshmem.runtime.udp.UdpCarrier;
import io.jshmem.spi.AgronaAccess;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** Opens the carriers that the settings ask for, and owns their sockets and files. {@code auto} makes do with one. */
final class Carriers implements AutoCloseable {
    private static final int ETHERNET_MTU = 1500;

    /** Where the background thread sleeps. */
    final Selector selector;

    final Address address;
    private final int myPe;
    private final boolean wantedTcp;
    private final Path directory;
    private final Thread cleaner = Thread.ofPlatform().name("jshmem-cleaner").unstarted(this::deleteFiles);
    private @Nullable UdpCarrier udp;
    private @Nullable TcpCarrier tcp;

    Carriers(Settings settings, Bootstrap bootstrap, Consumer<Throwable> onFailure) throws IOException {
        this.myPe = bootstrap.myPe();
        this.directory = settings.shmDirectory().resolve("jshmem-" + bootstrap.jobId() + "-udp-" + myPe);
        this.wantedTcp = wantsTcp(settings);
        boolean auto = settings.is(Setting.TRANSPORT, "auto");
        boolean wantsUdp = wantsUdp(settings) && (!auto || AgronaAccess.isGranted());
        if (wantsUdp) {
            AgronaAccess.require("the UDP transport");
        }
        InetAddress ip =
                settings.isSet(Setting.IFACE) ? Interfaces.addresses(settings).getFirst() : bootstrap.address();
        NetworkInterface card = NetworkInterface.getByInetAddress(ip);
        int mtu = card == null ? ETHERNET_MTU : card.getMTU();
        long nonce = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
        Credentials credentials = new Credentials(bootstrap.secret());
        this.selector = Selector.open();
        try {
            if (wantsUdp) {
                Runtime.getRuntime().addShutdownHook(cleaner);
                Files.createDirectory(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                UdpCarrier.Site site = new UdpCarrier.Site(
                        ip, mtu, myPe, bootstrap.nPes(), nonce, directory.resolve("aeron"), wantedTcp);
                udp = new UdpCarrier(settings, site, credentials, selector, onFailure);
            }
            if (wantedTcp) {
                tcp = openTcp(settings, ip, credentials, auto && wantsUdp);
            }
        } catch (IOException | RuntimeException | InternalError e) {
            close();
            throw e;
        }
        this.address = new Address(
                ip,
                udp == null ? 0 : udp.port(),
                tcp == null ? 0 : tcp.port(),
                udp == null ? 0 : udp.largestDatagram(),
                mtu,
                nonce,
                bootstrap.hostName());
    }

    static boolean wantsUdp(Settings settings) {
        return !settings.is(Setting.TRANSPORT, "tcp");
    }

    static boolean wantsTcp(Settings settings) {
        return !settings.is(Setting.TRANSPORT, "udp");
    }

    private @Nullable TcpCarrier openTcp(Settings settings, InetAddress ip, Credentials credentials, boolean optional)
            throws IOException {
        try {
            return new TcpCarrier(settings, ip, myPe, credentials, selector);
        } catch (BindException e) {
            if (optional) {
                return null;
            }
            throw e;
        }
    }

    /** Returns the carrier that all PEs have, given their addresses. */
    Carrier agree(List<Address> addresses, Consumer<String> user) {
        Optional<Address> noUdp = without(addresses, Address::udpPort);
        Optional<Address> noTcp = without(addresses, Address::tcpPort);
        if (noUdp.isPresent() && noTcp.isPresent()) {
            throw new ShmemException(noTcp.get() + " has no free TCP port in udp.ports, and " + noUdp.get()
                    + " lacks the JVM flag for UDP; widen udp.ports, or start all PEs alike");
        }
        if (noUdp.isPresent()) {
            return requireNonNull(tcp);
        }
        if (noTcp.isEmpty()) {
            return new Braid(requireNonNull(udp), requireNonNull(tcp), myPe);
        }
        requireNonNull(udp).carryAlone();
        if (myPe == 0 && wantedTcp) {
            user.accept(noTcp.get() + " has no free TCP port in udp.ports, so UDP carries everything, and large"
                    + " transfers are slow. Widen udp.ports");
        }
        return udp;
    }

    private static Optional<Address> without(List<Address> addresses, ToIntFunction<Address> port) {
        return addresses.stream().filter(one -> port.applyAsInt(one) == 0).findFirst();
    }

    /** Any thread may call it, when the job has ended. */
    void deleteFiles() {
        // Agrona's helper needs the JVM flag that TCP alone does without.
        if (Files.exists(directory)) {
            IoUtil.delete(directory.toFile(), true);
        }
    }

    void keepFilesAtExit() {
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException exiting) {
            // The hook is running or has run, and deletes what is deleted already.
        }
    }

    @Override
    public void close() throws IOException {
        try (Carrier _ = tcp;
                Carrier _ = udp) {
            // First, since a socket stays open until every selector has let go of it.
            selector.close();
        } finally {
            deleteFiles();
            keepFilesAtExit();
        }
    }
}
