package io.jshmem.runtime.pe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.core.Backoff;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.DataNetwork;
import io.jshmem.runtime.network.NetworkTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.PeCore;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Initializes a PE in four exchanges: hosts and limits; heap file names; shared-memory groups and network addresses; a
 * final barrier. A job of several hosts also agrees on its {@link DataNetwork}.
 */
final class PeStartup {
    /** One each for the PE's heap file, a peer's file that is being mapped, and the lock file. */
    private static final int HEAP_DESCRIPTORS = 3;

    private final Settings settings;
    private final Bootstrap bootstrap;
    private final NativeResources resources;
    private final Bootstrap.Identity identity;
    private final int myPe;
    private final int nPes;
    private final String[] hostNames;

    private PeStartup(Settings settings, Bootstrap bootstrap, NativeResources resources) {
        this.settings = settings;
        this.bootstrap = bootstrap;
        this.resources = resources;
        this.identity = bootstrap.identity();
        this.myPe = identity.myPe();
        this.nPes = identity.nPes();
        this.hostNames = new String[nPes];
    }

    static PeCore run(Settings settings, Bootstrap bootstrap, NativeResources resources) {
        resources.job.announceWith(bootstrap::abort);
        // Mapping a file fails on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            return new PeStartup(settings, bootstrap, resources).start();
        } catch (IOException e) {
            String message = "cannot set up the heap in " + settings.shmDirectory()
                    + " (set shm.dir to use another directory): " + e;
            throw abandon(new ShmemException(message, e), bootstrap, resources);
        } catch (RuntimeException | Error e) {
            abandon(e, bootstrap, resources);
            throw e;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static <T extends Throwable> T abandon(T cause, Bootstrap bootstrap, NativeResources resources) {
        resources.job.fail(cause.toString());
        resources.release(bootstrap);
        return cause;
    }

    private PeCore start() throws IOException {
        if (!Files.isDirectory(settings.shmDirectory())) {
            throw new ShmemException(settings.describe(Setting.SHM_DIR) + " is not a directory");
        }
        requireDescriptors(
                settings.groups(nPes, true)[nPes - 1] > 0 || !identity.address().isLoopbackAddress());
        SharedMemoryFileOwner fileOwner =
                SharedMemoryFileOwner.open(settings.shmDirectory(), identity.jobId(), "pe" + myPe);
        resources.fileOwner = fileOwner;
        List<PeHostInfo> hostInfo = exchangeHostInfo();
        int[] groups = settings.groups(nPes, Collections.frequency(Arrays.asList(hostNames), hostNames[0]) == nPes);
        Map<String, List<PeHostInfo>> hosts = new LinkedHashMap<>();
        Map<String, List<PeHostInfo>> sharedMemoryGroups = new LinkedHashMap<>();
        for (int pe = 0; pe < nPes; pe++) {
            hosts.computeIfAbsent(hostNames[pe], _ -> new ArrayList<>()).add(hostInfo.get(pe));
            sharedMemoryGroups
                    .computeIfAbsent(groups[pe] + "@" + hostNames[pe], _ -> new ArrayList<>())
                    .add(hostInfo.get(pe));
        }
        long networkBytes = sharedMemoryGroups.size() == 1 ? 0 : NetworkTransport.fileBytes(settings, nPes);
        String name = fileOwner.file("heap").getFileName().toString();
        HeapSizing.Choice sizes =
                HeapSizing.choose(settings, hosts.values(), sharedMemoryGroups.values(), networkBytes);
        if (myPe == 0 && sizes.warning().isPresent()) {
            System.err.println("jshmem: " + sizes.warning().get());
        }
        HeapFile file = new HeapFile(settings.shmDirectory().resolve(name), sizes.regions());
        resources.heap = file;
        @Nullable MemorySegment[] heaps = mapNeighbours(file, name, groups);

        Transport transport =
                Arrays.asList(heaps).contains(null) ? openTransport(file, heaps, fileOwner, sizes.roomForUdp()) : null;
        byte[] address = transport == null ? new byte[0] : transport.address();
        int node = 0;
        while (heaps[node] == null) {
            node++;
        }
        List<byte[]> replies = bootstrap.exchange(ByteBuffer.allocate(Integer.BYTES + address.length)
                .putInt(node)
                .put(address)
                .array());
        file.unlink();
        if (!Files.exists(fileOwner.file(NetworkTransport.FOLDER))) {
            fileOwner.close();
        }
        int[] nodes = new int[nPes];
        List<byte[]> addresses = new ArrayList<>();
        for (int pe = 0; pe < nPes; pe++) {
            byte[] reply = replies.get(pe);
            nodes[pe] = ByteBuffer.wrap(reply).getInt();
            addresses.add(Arrays.copyOfRange(reply, Integer.BYTES, reply.length));
            if ((nodes[pe] == node) != (heaps[pe] != null)) {
                throw new ShmemException("PEs " + myPe + " and " + pe + " on " + hostNames[pe]
                        + " disagree on whether they share memory; give all PEs the same shm.dir and shm.groups");
            }
        }

        int pesPerCore = hostInfo.get(myPe)
                .cores()
                .pesPerCore(hostInfo.stream().map(PeHostInfo::cores).toList());
        DebugInstrumentation instruments = new DebugInstrumentation(
                settings,
                bootstrap,
                resources.job,
                new Backoff(resources.job, transport, pesPerCore),
                hostInfo.get(myPe).cores().kernel());
        resources.instruments = instruments;
        PeerTable peers = new PeerTable(
                myPe, nodes, heaps, transport, file.system, instruments.waiter, instruments.probes, resources.job);
        if (transport != null) {
            transport.start(addresses, instruments.networkWaiter, pesPerCore);
        }
        RunningPe pe = new RunningPe(
                peers,
                file,
                bootstrap,
                resources,
                instruments,
                hostNames,
                Math.clamp(settings.bytes(Setting.AGGREGATE_BUFFER), 64, 1 << 20));
        StartupBanner.print(settings, pe, pesPerCore > 1);
        bootstrap.exchange(new byte[0]);
        instruments.probes.start();
        return pe;
    }

    /**
     * This runs before the first exchange, so that PEs that are threads all count the open files before any of them
     * opens more.
     */
    private void requireDescriptors(boolean network) {
        int pes = identity.pesInThisJvm();
        try {
            ProcessLimits.requireDescriptors(
                    pes * (HEAP_DESCRIPTORS + (network ? NetworkTransport.descriptors(settings, nPes) : 0)),
                    (pes == 1 ? "a PE" : pes + " PEs") + " on " + identity.hostName());
        } catch (IOException e) {
            throw new ShmemException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Exchanges the host information, and returns that of each PE. */
    private List<PeHostInfo> exchangeHostInfo() throws IOException {
        PeHostInfo mine = PeHostInfo.ofThisPe(identity.hostName(), settings);
        List<byte[]> replies = bootstrap.exchange(mine.encode());
        List<PeHostInfo> all = new ArrayList<>();
        for (int pe = 0; pe < nPes; pe++) {
            PeHostInfo hostInfo = PeHostInfo.decode(replies.get(pe), pe, mine.host());
            if (!hostInfo.jobSettings().equals(mine.jobSettings())) {
                throw new ShmemException("these settings must be equal on all PEs, but PE " + myPe + " has "
                        + mine.jobSettings() + " and PE " + pe + " has " + hostInfo.jobSettings());
            }
            hostNames[pe] = hostInfo.host();
            all.add(hostInfo);
        }
        return all;
    }

    /**
     * Maps the heaps of the PEs on this host. A peer's file must also be visible, because containers can share a host
     * name.
     */
    private @Nullable MemorySegment[] mapNeighbours(HeapFile file, String name, int[] groups) throws IOException {
        List<byte[]> replies = bootstrap.exchange((file.padding + " " + name).getBytes(UTF_8));
        @Nullable MemorySegment[] heaps = new MemorySegment[nPes];
        heaps[myPe] = file.segment;
        for (int pe = 0; pe < nPes; pe++) {
            if (pe != myPe && groups[pe] == groups[myPe] && hostNames[pe].equals(hostNames[myPe])) {
                String[] reply = new String(replies.get(pe), UTF_8).split(" ", 2);
                Path peer = settings.shmDirectory().resolve(reply[1]);
                if (Files.exists(peer)) {
                    heaps[pe] = file.mapPeer(peer, Long.parseLong(reply[0]));
                }
            }
        }
        return heaps;
    }

    private Transport openTransport(
            HeapFile file, @Nullable MemorySegment[] heaps, SharedMemoryFileOwner fileOwner, boolean roomForUdp) {
        if (settings.is(Setting.TRANSPORT, "shm")) {
            int remotePe = Arrays.asList(heaps).indexOf(null);
            throw new ShmemException(
                    settings.describe(Setting.TRANSPORT) + ", but PE " + myPe + " on " + hostNames[myPe]
                            + " shares no memory with PE " + remotePe + " on " + hostNames[remotePe] + "; use auto");
        }
        InetAddress address = DataNetwork.choose(settings, bootstrap, Arrays.asList(hostNames));
        Transport transport =
                new NetworkTransport(settings, bootstrap, address, roomForUdp, fileOwner, file.segment, resources.job);
        resources.transport = transport;
        return transport;
    }
}
