package io.jshmem.runtime.network.udp;

import io.aeron.Aeron;
import io.aeron.AvailableImageHandler;
import io.aeron.CncFileDescriptor;
import io.aeron.ExclusivePublication;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.driver.reports.LossReportUtil;
import io.aeron.driver.status.SystemCounterDescriptor;
import io.aeron.exceptions.AeronEvent;
import io.aeron.exceptions.AeronException;
import io.aeron.exceptions.RegistrationException;
import io.aeron.exceptions.StorageSpaceException;
import io.jshmem.runtime.network.stream.EndpointAddress;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.NoOpLock;
import org.jspecify.annotations.Nullable;

/** Aeron's media driver and client, embedded with no thread of their own. Every value that matters is set here. */
final class AeronDriver implements AutoCloseable {
    /** Aeron's own time-outs are fatal, and a collector's pause or a debugger would set them off. */
    private static final long NEVER_NS = TimeUnit.DAYS.toNanos(30);

    private static final int SMALL_BUFFER = 1 << 20;

    final UdpSocketPoller sockets;
    private final Path directory;
    private final MediaDriver driver;
    private final Agent agent;
    private final Aeron client;
    private final Consumer<Throwable> onFailure;
    private boolean listening;

    /** Whether TCP can stand in for a stream whose buffers cannot be made. */
    private boolean streamsOptional;

    private boolean lackedBuffer;

    /** The time of the current cycle, cached because the driver would otherwise read the clock three times. */
    private long nowNs = System.nanoTime();

    AeronDriver(
            UdpTransport.Site site,
            AeronBufferSizes sizes,
            UdpSocketPoller sockets,
            CongestionWindows windows,
            Consumer<Throwable> onFailure) {
        this.directory = site.directory();
        this.sockets = sockets;
        this.onFailure = onFailure;
        this.streamsOptional = site.besideTcp();
        EpochClock clock = steadyClock();
        MediaDriver.Context context = new MediaDriver.Context()
                .aeronDirectoryName(directory.toString())
                .epochClock(clock)
                .senderPortManager(new SourceBinding(site.ip()))
                .threadingMode(ThreadingMode.INVOKER)
                .asyncTaskExecutorThreads(0)
                .nanoClock(() -> nowNs)
                .errorHandler(this::onError)
                .counterValuesBufferLength(SMALL_BUFFER)
                .mtuLength(sizes.mtu())
                .initialWindowLength(sizes.window())
                .publicationTermBufferLength(sizes.term())
                .socketRcvbufLength(sizes.receiveBuffer())
                .socketSndbufLength(sizes.sendBuffer())
                // A sparse buffer on a full file system would be a SIGBUS.
                .termBufferSparseFile(false)
                .performStorageChecks(true)
                .lowStorageWarningThreshold(0)
                .driverTimeoutMs(TimeUnit.NANOSECONDS.toMillis(NEVER_NS))
                .clientLivenessTimeoutNs(NEVER_NS)
                .publicationUnblockTimeoutNs(2 * NEVER_NS)
                .publicationConnectionTimeoutNs(NEVER_NS)
                .imageLivenessTimeoutNs(NEVER_NS)
                .reResolutionCheckIntervalNs(0)
                .reliableStream(true)
                .tetherSubscriptions(true)
                // A stream that rejoined would skip data.
                .rejoinStream(false)
                .streamSessionLimit(site.nPes() + 16)
                .sendToStatusMessagePollRatio(1)
                .statusMessageTimeoutNs(TimeUnit.MILLISECONDS.toNanos(50))
                .congestControlSupplier(windows)
                .unicastFeedbackDelayGenerator(new NakBackoff())
                .retransmitUnicastDelayNs(0)
                .retransmitUnicastLingerNs(250_000);
        sockets.install(context);
        this.driver = MediaDriver.launch(context);
        // Not the invoker, which stops for good on a thread whose interrupt flag is set.
        this.agent = driver.sharedAgentInvoker().agent();
        try {
            this.client = Aeron.connect(new Aeron.Context()
                    .aeronDirectoryName(directory.toString())
                    .epochClock(clock)
                    .useConductorAgentInvoker(true)
                    .driverAgentInvoker(driver.sharedAgentInvoker())
                    .clientLock(NoOpLock.INSTANCE)
                    .driverTimeoutMs(TimeUnit.NANOSECONDS.toMillis(NEVER_NS))
                    .errorHandler(this::onError)
                    .subscriberErrorHandler(this::onError));
        } catch (RuntimeException e) {
            driver.close();
            throw e;
        }
        unlink(CncFileDescriptor.CNC_FILE);
        unlink(LossReportUtil.LOSS_REPORT_FILE_NAME);
    }

    /** Aeron measures its heartbeats in wall-clock time, so a step of that clock would set off even the longest time-out. */
    private static EpochClock steadyClock() {
        long startMs = System.currentTimeMillis();
        long startNs = System.nanoTime();
        return () -> startMs + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
    }

    /** From now on a stream whose buffers cannot be made is a failure, because TCP does not reach some peer. */
    void requireStreams() {
        streamsOptional = false;
    }

    /** Binds the data socket, and returns its port. */
    int listen(InetAddress ip, int port, int streamId, AvailableImageHandler onStream) throws IOException {
        try {
            client.addSubscription(
                    "aeron:udp?endpoint=" + EndpointAddress.endpoint(ip, port),
                    streamId,
                    image -> {
                        unlink("images/" + image.correlationId() + ".logbuffer");
                        onStream.onAvailableImage(image);
                    },
                    null);
        } catch (RegistrationException taken) {
            throw new BindException(
                    String.valueOf(taken.getMessage()).replaceFirst(".*channel error - (.*?) \\(at .*", "$1"));
        }
        listening = true;
        return ((InetSocketAddress) sockets.dataChannel().getLocalAddress()).getPort();
    }

    /**
     * Opens a stream, or returns null to leave it to TCP. Its session id is this PE's number, which no other sender to that peer has.
     */
    @Nullable
    ExclusivePublication connect(EndpointAddress peer, int mtu, int streamId, int myPe) {
        try {
            ExclusivePublication publication = client.addExclusivePublication(
                    "aeron:udp?endpoint=" + EndpointAddress.endpoint(peer.ip(), peer.udpPort()) + "|mtu=" + mtu
                            + "|session-id=" + myPe,
                    streamId);
            unlink("publications/" + publication.registrationId() + ".logbuffer");
            return publication;
        } catch (RuntimeException refused) {
            // The driver has given the cause of its own refusal to onError, which has judged it.
            if (streamsOptional && (refused instanceof RegistrationException || isLackOfBuffer(refused))) {
                return null;
            }
            throw refused;
        }
    }

    /** Accepts one stream that a peer has asked for, and returns false if it can have no buffer. */
    boolean acceptStream() {
        lackedBuffer = false;
        try {
            sockets.acceptSetup();
        } catch (Exception e) {
            onError(e);
        }
        serveClient();
        return !lackedBuffer;
    }

    /**
     * Deletes the name of a file that the driver and the client have both mapped. The kernel then frees its memory however
     * this process ends, also when a scheduler kills the reaper with it.
     */
    private void unlink(String name) {
        boolean _ = directory.resolve(name).toFile().delete();
    }

    /** Runs the driver once. That sends at most one datagram per peer, and acts on loss and flow control. */
    void cycle(long nowNs, boolean readControl) {
        this.nowNs = nowNs;
        sockets.readControl = readControl;
        run(agent);
    }

    /** Runs the client, which maps new streams and tells the driver that it is alive. */
    void serveClient() {
        while (run(client.conductorAgentInvoker().agent()) > 0) {}
    }

    long retransmissions() {
        return client.countersReader().getCounterValue(SystemCounterDescriptor.RETRANSMITS_SENT.id());
    }

    @Override
    public void close() {
        listening = false;
        try (driver) {
            client.close();
        }
    }

    private int run(Agent work) {
        try {
            return work.doWork();
        } catch (Exception e) {
            onError(e);
            return 0;
        }
    }

    /** Tells whether a stream's buffer could not be made, or was deleted before the client had mapped it. */
    private static boolean isLackOfBuffer(@Nullable Throwable error) {
        return error != null
                && (error instanceof StorageSpaceException
                        || error instanceof NoSuchFileException
                        || isLackOfBuffer(error.getCause()));
    }

    /** A socket error, such as "no route to host", may be temporary. If it is not, the peer's silence aborts the job. */
    private void onError(Throwable error) {
        boolean leftToTcp = streamsOptional && isLackOfBuffer(error);
        lackedBuffer |= leftToTcp;
        boolean mayPass = leftToTcp
                || error instanceof AeronEvent
                || error instanceof SocketException
                || (error instanceof AeronException aeron && aeron.category() == AeronException.Category.WARN);
        if (listening && !mayPass) {
            onFailure.accept(error);
        } else {
            System.getLogger("io.jshmem").log(System.Logger.Level.DEBUG, "Aeron", error);
        }
    }
}
