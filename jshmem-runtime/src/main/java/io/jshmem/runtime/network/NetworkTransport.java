package io.jshmem.runtime.network;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.control.Interfaces;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.host.FileClaim;
import io.jshmem.runtime.protocol.Engine;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.runtime.stream.Address;
import io.jshmem.runtime.stream.Carrier;
import io.jshmem.runtime.stream.Ports;
import io.jshmem.runtime.stream.Traffic;
import io.jshmem.runtime.udp.UdpCarrier;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Pauses;
import io.jshmem.spi.PeerRoute;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Starts and stops one PE's end of the network. */
public final class NetworkTransport implements Transport {
    /** The name, within the PE's claim, of the folder for UDP's buffers. */
    public static final String FOLDER = "udp";

    private static final long RECENT_NS = 200_000;
    private static final int SELECTOR_DESCRIPTORS = 2;
    private static final int CARRIER_DESCRIPTORS = 6;

    private final Settings settings;
    private final JobState job;
    private final MemorySegment heap;
    private final int myPe;
    private final Carriers carriers;
    private final Sleepers sleepers = new Sleepers();
    private @Nullable Engine engine;
    private @Nullable Background background;
    private @Nullable Waiter waiter;

    /** Binds this PE's sockets. */
    public NetworkTransport(Settings settings, Bootstrap bootstrap, FileClaim claim, MemorySegment heap, JobState job) {
        this.settings = settings;
        this.job = job;
        this.heap = heap;
        this.myPe = bootstrap.myPe();
        try {
            this.carriers = new Carriers(settings, bootstrap, claim, this::onFailure);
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
                ? Interfaces.addresses(settings).getFirst()
                : InetAddress.getLoopbackAddress();
        Ports.check(settings, pesHere);
        if (Carriers.wantsUdp(settings) && Carriers.suitsAeron(settings, folder)) {
            UdpCarrier.check(settings, ip, nPes, Carriers.wantsTcp(settings));
        }
    }

    /** Returns what a PE of a job of this size takes in the shared-memory folder. */
    public static long fileBytes(Settings settings, int nPes) {
        return Carriers.wantsUdp(settings) ? UdpCarrier.fileBytes(settings, nPes, Carriers.wantsTcp(settings)) : 0;
    }

    /** Returns how many descriptors a PE opens at init and for its first two peers. */
    public static int descriptors(Settings settings, int nPes) {
        int carriers = (Carriers.wantsUdp(settings) ? 1 : 0) + (Carriers.wantsTcp(settings) ? 1 : 0);
        return SELECTOR_DESCRIPTORS + carriers * (CARRIER_DESCRIPTORS + Math.min(2, nPes - 1));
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

    private static void tellUser(String notice) {
        System.err.println("jshmem: " + notice);
    }

    @Override
    public byte[] address() {
        return carriers.address.encode();
    }

    @Override
    public void start(List<byte[]> encoded, Waiter waiter, int pesACore) throws IOException {
        this.waiter = waiter;
        List<Address> addresses = encoded.stream().map(Address::decode).toList();
        Carrier carrier = carriers.agree(addresses, NetworkTransport::tellUser);
        engine = new Engine(
                myPe, addresses, heap, carrier, job, settings.duration(Setting.UDP_TIMEOUT), new Crew(pesACore));
        background = new Background(engine, job, carriers.selector, myPe, pesACore, this::onFailure);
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
                Pauses.park(durationNs);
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
    public PeerRoute route(int pe) {
        Engine started = requireNonNull(engine);
        await(() -> started.route(pe) != null);
        return requireNonNull(started.route(pe));
    }

    @Override
    public boolean isSending() {
        return requireNonNull(engine).isSending();
    }

    @Override
    public void settle() {
        await(requireNonNull(engine)::isSettled);
    }

    private void await(BooleanSupplier condition) {
        Waiter started = requireNonNull(waiter);
        int round = 0;
        while (!condition.getAsBoolean()) {
            round = started.idle(round, Waiter.Wait.ANY_PE);
        }
        started.done(round);
    }

    @Override
    public Traffic traffic() {
        return requireNonNull(engine).traffic();
    }

    @Override
    public void close() {
        // Aeron's client takes an interrupt for an error.
        boolean interrupted = Thread.interrupted();
        try (carriers;
                Engine _ = engine;
                Background _ = background) {
            // Closed in reverse order, so that no thread is left in a socket, which may be reading into the heap.
        } catch (IOException e) {
            throw new ShmemException("cannot close the network: " + e, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final class Crew implements Engine.Crew {
        private final int pesACore;

        Crew(int pesACore) {
            this.pesACore = pesACore;
        }

        @Override
        public int pesACore() {
            return pesACore;
        }

        @Override
        public void wakeBackground() {
            requireNonNull(background).wake();
        }

        @Override
        public void wakeWaiters() {
            sleepers.wakeAll();
        }

        @Override
        public void tellUser(String notice) {
            NetworkTransport.tellUser(notice);
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }
    }
}
