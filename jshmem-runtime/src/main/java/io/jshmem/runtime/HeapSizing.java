package io.jshmem.runtime;

import io.jshmem.ShmemException;
import io.jshmem.runtime.network.NetworkTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;

/** Chooses the heap's size. Every PE works from the same facts, so all choose alike or all refuse. */
final class HeapSizing {
    private static final long DEFAULT_BYTES = 1L << 30;
    private static final long PAGE = 4096;

    /** Kept free for each PE's world and shared teams. */
    private static final long RESERVE = 256 << 10;

    private HeapSizing() {}

    /** Returns a size that fits every host, given the facts of each host's PEs. */
    static long capacity(Settings settings, Collection<List<HostFacts>> hosts) {
        long network = networkBytes(settings, hosts);
        boolean given = settings.isSet(Setting.HEAP_SIZE);
        long capacity = given ? settings.bytes(Setting.HEAP_SIZE) : DEFAULT_BYTES;
        for (List<HostFacts> pes : hosts) {
            long free = Long.MAX_VALUE;
            for (HostFacts pe : pes) {
                free = Math.min(free, pe.freeBytes());
            }
            long room = free / pes.size() - RESERVE - network;
            if (!given) {
                // Half stays free for teams, further peers and other programs.
                capacity = Math.min(capacity, Math.max(PAGE, room / 2 & -PAGE));
            }
            if (capacity > room) {
                BigInteger needed = BigInteger.valueOf(capacity)
                        .add(BigInteger.valueOf(RESERVE + network))
                        .multiply(BigInteger.valueOf(pes.size()));
                throw new ShmemException(
                        (network == 0 ? "the heaps of " : "the heaps and network buffers of ") + pes.size() + " PEs on "
                                + pes.getFirst().host() + " need " + needed
                                + " bytes in " + settings.shmDirectory() + ", which has " + free + " free; "
                                + (given
                                        ? "lower " + settings.describe(Setting.HEAP_SIZE)
                                                + " with --heap or SHMEM_SYMMETRIC_SIZE, "
                                        : "")
                                + (network == 0 ? "" : "lower udp.term, ")
                                + "enlarge the folder (docker: --shm-size), or set shm.dir to another");
            }
        }
        return Math.ceilDiv(capacity, PAGE) * PAGE;
    }

    /** Returns what the network takes on a PE that talks to the partners of collectives, or 0 if there is none. */
    private static long networkBytes(Settings settings, Collection<List<HostFacts>> hosts) {
        int nPes = 0;
        for (List<HostFacts> pes : hosts) {
            nPes += pes.size();
        }
        if (nPes == 1 || (hosts.size() == 1 && !settings.isNetworkOnly() && !settings.isSet(Setting.SHM_GROUPS))) {
            return 0;
        }
        int peers = Math.min(nPes - 1, 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(nPes - 1)));
        return NetworkTransport.fileBytes(settings, peers);
    }
}
