package io.jshmem.runtime.udp;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.control.Interfaces;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** Starts and stops one PE's end of the network. */
public final class UdpTransport implements Transport {

    private static final long STAGE_BYTES = 1 << 20;
    private static final long RECENT_NS = 200_000;

    private final Settings settings;
    private final JobState job;
    private final MemorySegment heap;
    private final int myPe;
    private final Path directory;
    private final Thread cleaner;
    private final Credentials credentials;
    private final Address address;
    private final AtomicReference<@Nullable MemorySegment> spareStage = new AtomicReference<>();
    private @Nullable Driver driver;
    private @Nullable Engine engine;
    private @Nullable Background background;
    private @Nullable Waiter waiter;

    /** Starts the media driver and binds its socket. */
    public UdpTransport(Settings settings, Bootstrap bootstrap, MemorySegment heap, JobState job) {
        this.settings = settings;
        this.job = job;
        this.heap = heap;
        this.myPe = bootstrap.myPe();
        this.credentials = new Credentials(bootstrap.secret());
        this.directory = settings.shmDirectory().resolve("jshmem-" + bootstrap.jobId() + "-udp-" + myPe);
        this.cleaner = Thread.ofPlatform().name("jshmem-cleaner").unstarted(this::deleteFiles);
        InetAddress host =
                settings.isSet(Setting.IFACE) ? Interfaces.addresses(settings).getFirst() : bootstrap.address();
        long nonce = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
        int streamId = credentials.streamId(nonce);
        try {
            Sizes sizes = Sizes.probe(settings, host);

            Runtime.getRuntime().addShutdownHook(cleaner);
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            driver = new Driver(
                    directory.resolve("aeron"),
                    sizes,
                    new Sockets(settings, myPe, streamId),
                    bootstrap.nPes(),
                    this::onFailure);
            String endpoint = driver.listen(
                    settings,
                    host,
                    myPe,
                    streamId,
                    image -> requireNonNull(engine).onStream(image));
            this.address = new Address(endpoint, sizes.mtu(), nonce, bootstrap.hostName());
        } catch (IOException | RuntimeException | InternalError e) {
            close();
            throw e instanceof ShmemException known
                    ? known
                    : new ShmemException(
                            "cannot start the UDP transport on " + host + " in " + directory + ": " + e, e);
        }
    }

    private void onFailure(Throwable error) {
        job.fail("the UDP transport of PE " + myPe + " failed: " + Driver.explain(error));
    }

    @Override
    public byte[] address() {
        return address.encode();
    }

    @Override
    public void start(List<byte[]> addresses, Waiter waiter) throws IOException {
        Driver started = requireNonNull(driver);
        this.waiter = waiter;
        engine = new Engine(
                myPe,
                addresses.stream().map(Address::decode).toList(),
                heap,
                started,
                credentials,
                job,
                settings.duration(Setting.UDP_TIMEOUT));
        background = new Background(engine, job, started.sockets.dataChannel(), myPe);
        background.thread.start();
    }

    @Override
    public ContextCore createContext() {
        return new UdpContext(this, requireNonNull(engine), requireNonNull(waiter));
    }

    @Override
    public boolean progress() {
        Engine started = requireNonNull(engine);
        if (started.backgroundNeeded || !started.tryLock()) {
            return false;
        }
        try {
            return started.round(System.nanoTime());
        } finally {
            started.unlock();
        }
    }

    @Override
    public boolean wasBusy() {
        return System.nanoTime() - requireNonNull(engine).lastWorkNs < RECENT_NS;
    }

    @Override
    public long retransmissions() {
        Engine started = requireNonNull(engine);
        started.lock();
        try {
            return requireNonNull(driver).retransmissions();
        } finally {
            started.unlock();
        }
    }

    /** Tells whether a segment is open, and not confined to the calling thread. */
    boolean anyThreadMayFill(MemorySegment segment) {
        return segment.isAccessibleBy(requireNonNull(background).thread)
                && segment.scope().isAlive();
    }

    MemorySegment borrowStage() {
        MemorySegment stage = spareStage.getAndSet(null);
        return stage != null ? stage : Arena.ofAuto().allocate(STAGE_BYTES, Long.BYTES);
    }

    void returnStage(MemorySegment stage) {
        spareStage.set(stage);
    }

    @Override
    public void deleteFiles() {
        IoUtil.delete(directory.toFile(), true);
    }

    @Override
    public void close() {
        // Aeron's client takes an interrupt for an error.
        boolean interrupted = Thread.interrupted();
        try (Driver _ = driver;
                Engine _ = engine;
                Background _ = background) {
            // Closed in reverse order, so that no thread is left in the driver.
        } catch (IOException e) {
            throw new ShmemException("cannot close the UDP transport: " + e, e);
        } finally {
            deleteFiles();
            keepFilesAtExit();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void keepFilesAtExit() {
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException exiting) {
            // The hook is running or has run, and deletes what is deleted already.
        }
    }
}
