package io.jshmem.runtime.network;

import static io.jshmem.runtime.network.SocketEndpoint.isUsableByAeron;
import static io.jshmem.runtime.network.SocketEndpoint.wantsTcp;
import static io.jshmem.runtime.network.SocketEndpoint.wantsUdp;
import static java.util.Objects.requireNonNull;

import io.jshmem.Shmem.Route;
import io.jshmem.ShmemException;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.NetworkCosts;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.protocol.ProtocolEngine;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.FabricService;
import io.jshmem.runtime.network.stream.NetworkEndpoint;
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
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Starts and stops one PE's end of the network. */
public final class NetworkTransport implements Transport, ProtocolEngine.Environment {
    /** The name of the directory for UDP's buffers, among the PE's shared-memory files. */
    public static final String FOLDER = "udp";

    private static final long RECENT_NS = 200_000;
    private static final int SELECTOR_DESCRIPTORS = 2;
    private static final int TRANSPORT_DESCRIPTORS = 6;

    private final Settings settings;
    private final JobState job;
    private final MemorySegment heap;
    private final int myPe;
    private final NetworkEndpoint endpoint;
    private final ParkedThreads parked = new ParkedThreads();
    private @Nullable ProtocolEngine engine;
    private @Nullable ProgressThread progressThread;
    private @Nullable Waiter waiter;
    private String name = "";

    /**
     * Opens this PE's endpoint.
     *
     * @param address this PE's address on the {@link DataNetwork}
     * @param roomForUdp whether UDP's files fit in the shared-memory directory of every host
     */
    public NetworkTransport(
            Settings settings,
            Bootstrap bootstrap,
            InetAddress address,
            boolean roomForUdp,
            SharedMemoryFileOwner files,
            MemorySegment heap,
            JobState job) {
        this.settings = settings;
        this.job = job;
        this.heap = heap;
        this.myPe = bootstrap.identity().myPe();
        try {
            this.endpoint = settings.usesFabric()
                    ? fabricService().open(settings, bootstrap, address, this::warn)
                    : new SocketEndpoint(settings, bootstrap, address, roomForUdp, files, this::onFailure);
        } catch (ShmemException e) {
            throw e;
        } catch (BindException e) {
            throw new ShmemException(String.valueOf(e.getMessage()), e);
        } catch (IOException | RuntimeException | InternalError e) {
            throw new ShmemException(
                    "cannot start the network on " + bootstrap.identity().hostName() + ", with files in "
                            + settings.shmDirectory() + ": " + explain(e),
                    e);
        }
    }

    private static FabricService fabricService() {
        return ServiceLoader.load(FabricService.class, FabricService.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new ShmemException(
                                "the fabric transport needs the module jshmem-fabric; add its jar to the class path or module path"));
    }

    /**
     * Checks the network's settings as a PE of this host would.
     *
     * @throws ShmemException naming the setting that is wrong
     */
    public static void check(Settings settings, Path directory, int nPes, int pesHere) throws IOException {
        // With libfabric, iface may name a card that is no interface.
        InetAddress ip = settings.isSet(Setting.IFACE) && !settings.usesFabric()
                ? NetworkInterfaces.addresses(settings).getFirst()
                : InetAddress.getLoopbackAddress();
        PortRange.check(settings, pesHere);
        if (wantsUdp(settings) && isUsableByAeron(settings, directory)) {
            UdpTransport.check(settings, ip, nPes, wantsTcp(settings));
        }
    }

    /** Returns what a PE of a job of this size takes in the shared-memory directory. */
    public static long fileBytes(Settings settings, int nPes) {
        return wantsUdp(settings) ? UdpTransport.fileBytes(settings, nPes, wantsTcp(settings)) : 0;
    }

    /** Returns how many file descriptors a PE opens at init and for its first two peers. */
    public static int descriptors(Settings settings, int nPes) {
        int transports = (wantsUdp(settings) ? 1 : 0) + (wantsTcp(settings) ? 1 : 0);
        return SELECTOR_DESCRIPTORS + transports * (TRANSPORT_DESCRIPTORS + Math.min(2, nPes - 1));
    }

    private void onFailure(Throwable error) {
        job.fail("the network of PE " + myPe + " failed: " + explain(error));
    }

    /** Describes an error, and adds the fix for the errors that users are likely to meet. */
    private static String explain(Throwable error) {
        if (error instanceof StackOverflowError || error instanceof OutOfMemoryError) {
            return error + " was thrown in the middle of a network operation, which cannot be resumed."
                    + (error instanceof StackOverflowError
                            ? " Recurse less deeply around jshmem's calls, or raise -Xss"
                            : " Give the JVM more memory");
        }
        if (String.valueOf(error.getMessage()).contains("insufficient usable storage")
                || (error instanceof InternalError && error.toString().contains("unsafe memory access"))) {
            return error + ". The shared-memory directory has no room for another peer: enlarge it, set shm.dir, or"
                    + " use --transport tcp";
        }
        if (error.toString().contains("NoSuchFileException")) {
            return error + ". The job's files in the shared-memory directory were deleted, as logind does when a user"
                    + " logs out (RemoveIPC), and UDP needs them for each new peer: set shm.dir, or use --transport tcp";
        }
        if (!(error instanceof ShmemException) && error.toString().contains("Too many open files")) {
            return error + ". A PE needs up to two sockets for each peer; raise ulimit -n";
        }
        return error instanceof ShmemException ? String.valueOf(error.getMessage()) : error.toString();
    }

    @Override
    public void warn(String warning) {
        System.err.println("jshmem: " + warning);
    }

    @Override
    public byte[] address() {
        return endpoint.address().encode();
    }

    @Override
    public void start(List<byte[]> encoded, Waiter waiter, int pesPerCore) throws IOException {
        this.waiter = waiter;
        List<EndpointAddress> addresses =
                encoded.stream().map(EndpointAddress::decode).toList();
        StreamTransport transport = endpoint.choose(addresses, this::warn);
        name = transport.name();
        engine = new ProtocolEngine(
                myPe, addresses, heap, transport, job, settings.duration(Setting.UDP_TIMEOUT), pesPerCore, this);
        progressThread = new ProgressThread(engine, job, endpoint.waitSet(), myPe, pesPerCore, this::onFailure);
        transport.start(addresses, engine);
        progressThread.start();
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
        requireNonNull(progressThread).takeOver();
    }

    @Override
    public boolean park(long durationNs) {
        parked.add();
        try {
            if (!wasBusy()) {
                handOver();
                ThreadPauses.park(durationNs);
            }
        } finally {
            parked.remove();
        }
        return wasBusy();
    }

    /** Also covers data that arrived between a waiter's last poll and its being added to the parked threads. */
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
    public NetworkCosts costs() {
        return endpoint.costs();
    }

    @Override
    public Map<String, String> details() {
        return endpoint.details();
    }

    @Override
    public String describeTraffic() {
        return traffic().describe();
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
        // Aeron's client treats an interrupt as an error.
        boolean interrupted = Thread.interrupted();
        try (endpoint;
                ProtocolEngine _ = engine;
                ProgressThread _ = progressThread) {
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
    public void wakeProgressThread() {
        requireNonNull(progressThread).wake();
    }

    @Override
    public void wakeWaiters() {
        parked.wakeAll();
    }
}
