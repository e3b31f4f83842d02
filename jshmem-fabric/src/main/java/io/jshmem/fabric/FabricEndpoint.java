package io.jshmem.fabric;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.fabric.binding.FabricException;
import io.jshmem.fabric.binding.Libfabric;
import io.jshmem.fabric.binding.MessageEndpoint;
import io.jshmem.runtime.core.NetworkCosts;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.NetworkEndpoint;
import io.jshmem.runtime.network.stream.StreamCredentials;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.network.stream.WaitSet;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens a device for one PE, and owns what that takes. */
final class FabricEndpoint implements NetworkEndpoint {
    /** The pool, the provider's own buffers and its queues fit in this much locked memory. */
    private static final long LOCKED_BYTES = 8 << 20;

    /** With this MTU the protocol cuts long writes into pieces that fill two slots. */
    private static final int MTU = 1500;

    /** The provider {@code shm} keeps a file there, under the endpoint's name. */
    private static final Path SHM_DIRECTORY = Path.of("/dev/shm");

    private final FabricDevice device;
    private final String version;
    private final long lockedLimit = ProcessLimits.lockedMemory();
    private final EndpointAddress address;
    private final FabricTransport transport;
    private @Nullable SharedMemoryFileOwner files;
    private @Nullable MessageEndpoint endpoint;
    private @Nullable WakeUpSocket wakeUps;

    FabricEndpoint(
            Libfabric library, FabricDevice device, Settings settings, Bootstrap.Identity identity, byte[] secret)
            throws IOException {
        this.device = device;
        this.version = library.version();
        if (device.pinsMemory() && lockedLimit < LOCKED_BYTES * identity.pesInThisJvm()) {
            throw new ShmemException("ulimit -l is " + (lockedLimit >> 10) + ", too little locked memory for " + name()
                    + "; raise it to " + (LOCKED_BYTES >> 10) * identity.pesInThisJvm() + " or more");
        }
        try {
            // The descriptor that efa offers is armed again only by a blocking read.
            boolean efa = device.coreProvider().equals("efa");
            MessageEndpoint opened = library.open(
                    device,
                    new MessageEndpoint.Spec(
                            SlotPool.SLOTS, SlotPool.SLOT_BYTES, identity.nPes(), endpointName(identity), !efa, efa));
            endpoint = opened;
            if (opened.maxInjectBytes() < FabricHeader.BYTES) {
                throw new ShmemException("it cannot inject " + FabricHeader.BYTES + " bytes");
            }
            if (opened.waitSet() == null) {
                wakeUps = new WakeUpSocket(settings, identity.address(), identity.myPe());
            }
            this.transport = new FabricTransport(
                    identity.myPe(),
                    opened,
                    wakeUps,
                    new StreamCredentials(secret),
                    DeviceSelection.usesSockets(device),
                    this::describeState);
            this.address = new EndpointAddress(
                    identity.address(),
                    wakeUps == null ? 0 : wakeUps.port(),
                    0,
                    0,
                    MTU,
                    StreamCredentials.newNonce(),
                    HexFormat.of().formatHex(opened.name()),
                    identity.hostName());
        } catch (ShmemException e) {
            close();
            boolean locked = e instanceof FabricException failure
                    && failure.mayLackLockedMemory()
                    && lockedLimit != ProcessLimits.NONE;
            throw new ShmemException(
                    "cannot open " + name() + ": " + e.getMessage() + "; "
                            + (locked
                                    ? "raise ulimit -l, which is " + (lockedLimit >> 10)
                                    : "set FI_LOG_LEVEL=warn to see why, or choose another fabric.provider or --iface"),
                    e);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Gives the file of the provider {@code shm} a name of the job's, so that it is deleted however the PE ends. */
    private String endpointName(Bootstrap.Identity identity) throws IOException {
        if (!device.provider().equals("shm")) {
            return "";
        }
        SharedMemoryFileOwner owner =
                SharedMemoryFileOwner.open(SHM_DIRECTORY, identity.jobId(), "ofi" + identity.myPe());
        files = owner;
        owner.deleteAtExit();
        return owner.file("queue").getFileName().toString();
    }

    private String name() {
        return "libfabric's provider " + device.coreProvider() + " on " + device.name();
    }

    private String describeState() {
        if (CardFiles.OF_THIS_HOST.isDown(device.card())) {
            return name() + ", whose link is down";
        }
        // A provider that cannot lock memory for a connection only refuses each send.
        return device.pinsMemory() && lockedLimit != ProcessLimits.NONE
                ? name() + ", where ulimit -l of " + (lockedLimit >> 10) + " may allow no more connections"
                : name();
    }

    @Override
    public EndpointAddress address() {
        return address;
    }

    @Override
    public WaitSet waitSet() {
        return wakeUps != null
                ? wakeUps
                : requireNonNull(requireNonNull(endpoint).waitSet());
    }

    @Override
    public NetworkCosts costs() {
        return DeviceSelection.usesSockets(device) ? NetworkCosts.SOCKETS : NetworkCosts.KERNEL_BYPASS;
    }

    @Override
    public StreamTransport choose(List<EndpointAddress> addresses, Consumer<String> warnings) {
        return transport;
    }

    @Override
    public Map<String, String> details() {
        return Map.of("provider", device.provider(), "device", device.name(), "version", version);
    }

    @Override
    public void close() throws IOException {
        try (SharedMemoryFileOwner _ = files;
                WakeUpSocket _ = wakeUps;
                MessageEndpoint _ = endpoint) {
            // Closed in reverse order.
        }
    }
}
