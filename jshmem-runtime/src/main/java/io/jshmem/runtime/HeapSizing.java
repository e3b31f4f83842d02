package io.jshmem.runtime;

import io.jshmem.ShmemException;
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
        boolean given = settings.isSet(Setting.HEAP_SIZE);
        long capacity = given ? settings.bytes(Setting.HEAP_SIZE) : DEFAULT_BYTES;
        for (List<HostFacts> pes : hosts) {
            long free = Long.MAX_VALUE;
            for (HostFacts pe : pes) {
                free = Math.min(free, pe.freeBytes());
            }
            long room = free / pes.size() - RESERVE;
            if (!given) {
                // Half stays free for teams, network buffers and other programs.
                capacity = Math.min(capacity, Math.max(PAGE, room / 2 & -PAGE));
            }
            if (capacity > room) {
                BigInteger needed = BigInteger.valueOf(capacity)
                        .add(BigInteger.valueOf(RESERVE))
                        .multiply(BigInteger.valueOf(pes.size()));
                throw new ShmemException("the heaps of " + pes.size() + " PEs on "
                        + pes.getFirst().host() + " need " + needed
                        + " bytes in " + settings.shmDirectory() + ", which has " + free + " free; "
                        + (given
                                ? "lower " + settings.describe(Setting.HEAP_SIZE)
                                        + " with --heap or SHMEM_SYMMETRIC_SIZE, "
                                : "")
                        + "enlarge the folder (docker: --shm-size), or set shm.dir to another");
            }
        }
        return Math.ceilDiv(capacity, PAGE) * PAGE;
    }
}
