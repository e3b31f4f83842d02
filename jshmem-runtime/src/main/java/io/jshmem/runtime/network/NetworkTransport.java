package io.jshmem.runtime.network;

import static io.jshmem.runtime.network.StreamTransportFactory.suitsAeron;
import static io.jshmem.runtime.network.StreamTransportFactory.wantsTcp;
import static io.jshmem.runtime.network.StreamTransportFactory.wantsUdp;
import static java.util.Objects.requireNonNull;

import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.protocol.ProtocolEngine;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.PortRange;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.TrafficCounters;
import io.jshmem.runtime.network.udp.UdpTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.ThreadPauses;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts and stops one PE's end of the network. */
public final class NetworkTransport implements Transport, ProtocolEngine.Crew {
    /** The name, within the PE's claim, of the folder for UDP's buffers. */
    public static final String FOLDER = "udp";

    private static final long RECENT_NS = 200_000;
    private static final int SELECTOR_DESCRIPTORS = 2;
    private static final int CARRIER_DESCRIPTORS = 6;

    private final Settings settings;
    private final JobState job;
    private final MemorySegment heap;
    private final int myPe;
    private final StreamTransportFactory carriers;
    private final ParkedThreads sleepers = new ParkedThreads();
    private @Nullable ProtocolEngine engine;
    private @Nullable ProgressThread background;
    private @Nullable Waiter waiter;
    private String name = "";

    /** Binds this PE's sockets. */
    public NetworkTransport(
            Settings settings, Bootstrap bootstrap, SharedMemoryFileOwner claim, MemorySegment heap, JobState job) {
        this.settings = settings;
        this.job = job;
        this.heap = heap;
        this.myPe = bootstrap.myPe();
        try {
            this.carriers = new StreamTransportFactory(settings, bootstrap, claim, this::onFailure);
        } catch (ShmemException e) {
            throw e;
        } catch (BindException e) {
            throw new ShmemException(String.valueOf(e.getMessage()), e);
        } catch (IOException | RuntimeException | InternalError e) {
            throw new ShmemException(
                    "cannot start the network on " + bootstrap.hostName() + ", with files in " + settings.shmDirectory()
                            + ": " + explain(e),
                    e);
        }
    }

    /**
     * Checks the network's settings as a PE of this host would.
     *
     * @throws ShmemException naming the one that is wrong
     */
    public static void check(Settings settings, Path folder, int nPes, int pesHere) throws IOException {
        InetAddress ip = settings.isSet(Setting.IFACE)
                ? NetworkInterfaces.addresses(settings).getFirst()
                : InetAddress.getLoopbackAddress();
        PortRange.check(settings, pesHere);
        if (wantsUdp(settings) && suitsAeron(settings, folder)) {
            UdpTransport.check(settings, ip, nPes, wantsTcp(settings));
        }
    }

    /** Returns what a PE of a job of this size takes in the shared-memory folder. */
    public static long fileBytes(Settings settings, int nPes) {
        return wantsUdp(settings) ? UdpTransport.fileBytes(settings, nPes, wantsTcp(settings)) : 0;
    }

    /** Returns how many descriptors a PE opens at init and for its first two peers. */
    public static int descriptors(Settings settings, int nPes) {
        int transports = (wantsUdp(settings) ? 1 : 0) + (wantsTcp(settings) ? 1 : 0);
        return SELECTOR_DESCRIPTORS + transports * (CARRIER_DESCRIPTORS + Math.min(2, nPes - 1));
    }

    private void onFailure(Throwable error) {
        job.fail("the network of PE " + myPe + " failed: " + explain(error));
    }

    /** Describes an error, with the mend for those that users meet. */
    private static String explain(Throwable error) {
        if (error instanceof StackOverflowError || error instanceof OutOfMemoryError) {
            return error + " was thrown in the middle of its work, which cannot be taken up again."
                    + (error instanceof StackOverflowError
                            ? " Recurse less deeply around jshmem's calls, or raise -Xss"
                            : " Give the JVM more memory");
        }
        if (String.valueOf(error.getMessage()).contains("insufficient usable storage")
                || (error instanceof InternalError && error.toString().contains("unsafe memory access"))) {
            return error + ". The shared-memory folder has no room for another peer: enlarge it, lower udp.term, or"
                    + " set shm.dir";
        }
        if (!(error instanceof ShmemException) && error.toString().contains("Too many open files")) {
            return error + ". A PE needs up to two sockets for each peer; raise ulimit -n";
        }
        return error instanceof ShmemException ? String.valueOf(error.getMessage()) : error.toString();
    }

    @Override
    public void tellUser(String notice) {
        System.err.println("jshmem: " + notice);
    }

    @Override
    public byte[] address() {
        return carriers.address.encode();
    }

    @Override
    public void start(List<byte[]> encoded, Waiter waiter, int pesPerCore) throws IOException {
        this.waiter = waiter;
        List<EndpointAddress> addresses =
                encoded.stream().map(EndpointAddress::decode).toList();
        StreamTransport carrier = carriers.agree(addresses, this::tellUser);
        name = carrier.name();
        engine = new ProtocolEngine(
                myPe, addresses, heap, carrier, job, settings.duration(Setting.UDP_TIMEOUT), pesPerCore, this);
        background = new ProgressThread(engine, job, carriers.selector, myPe, pesPerCore, this::onFailure);
        carrier.start(addresses, engine);
        background.start();
    }

    @Override
    public ContextCore createContext() {
        return requireNonNull(engine).createContext(requireNonNull(waiter));
    }

    @Override
    public boolean progress() {
        return requireNonNull(engine).progress(System.nanoTime());
    }

    @Override
    public void handOver() {
        requireNonNull(background).takeOver();
    }

    @Override
    public boolean park(long durationNs) {
        sleepers.add();
        try {
            if (!wasBusy()) {
                handOver();
                ThreadPauses.park(durationNs);
            }
        } finally {
            sleepers.remove();
        }
        return wasBusy();
    }

    /** Also covers what arrived between a waiter's last look and its joining the sleepers. */
    private boolean wasBusy() {
        return System.nanoTime() - requireNonNull(engine).lastWorkNs() < RECENT_NS;
    }

    @Override
    public Route route(int pe) {
        ProtocolEngine started = requireNonNull(engine);
        requireNonNull(waiter).await(() -> started.route(pe) != null);
        return requireNonNull(started.route(pe));
    }

    @Override
    public boolean isSending() {
        return requireNonNull(engine).isSending();
    }

    @Override
    public void settle() {
        requireNonNull(waiter).await(requireNonNull(engine)::isSettled);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String describeTraffic() {
        TrafficCounters sent = traffic();
        return sent.udpBytes() + sent.tcpBytes() == 0
                ? "nothing"
                : sent.udpBytes() + " by UDP, " + sent.tcpBytes() + " by TCP";
    }

    @Override
    public long retransmissions() {
        return traffic().retransmissions();
    }

    TrafficCounters traffic() {
        return requireNonNull(engine).traffic();
    }

    @Override
    public void close() {
        // Aeron's client takes an interrupt for an error.
        boolean interrupted = Thread.interrupted();
        try (carriers;
                ProtocolEngine _ = engine;
                ProgressThread _ = background) {
            // Closed in reverse order, so that no thread is left in a socket, which may be reading into the heap.
        } catch (IOException e) {
            throw new ShmemException("cannot close the network: " + e, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void wakeBackground() {
        requireNonNull(background).wake();
    }

    @Override
    public void wakeWaiters() {
        sleepers.wakeAll();
    }
}
