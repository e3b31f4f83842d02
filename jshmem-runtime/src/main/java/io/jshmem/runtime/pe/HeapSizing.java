package io.jshmem.runtime.pe;

import io.jshmem.ShmemException;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.HeapCore;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the sizes of the heap's regions. Every PE computes them from the same data, so all get the same sizes or all
 * fail.
 */
final class HeapSizing {

    private static final long PAGE = 4096;

    /** Kept free in the directory for each PE's world and shared teams. */
    private static final long RESERVE = 256 << 10;

    /**
     * The system region is four times the heap size, between the first two bounds. Under a ulimit it may shrink to the
     * minimum.
     */
    private static final long DEFAULT_SYSTEM = 256 << 20;

    private static final long MAX_SYSTEM = 4L << 30;
    private static final long MIN_SYSTEM = 16 << 20;

    /**
     * The address space that a JVM takes after init for threads and their allocators: the usual amount, and the
     * minimum.
     */
    private static final long JVM_GROWTH = 512 << 20;

    private static final long MIN_JVM_GROWTH = 128 << 20;

    /** An eighth of what a process has on x86-64, so that several jobs of threads fit one JVM. */
    private static final long MAX_ADDRESS_SPACE = 16L << 40;

    /** A job is warned when the directory leaves its default heap less than this. */
    private static final long SMALL_HEAP = 4 << 20;

    private static final long MIB = 1 << 20;

    /**
     * What fits.
     *
     * @param roomForUdp false if {@code auto} is to do without UDP, whose files would crowd the heaps
     */
    record Choice(HeapFile.Regions regions, boolean roomForUdp, Optional<String> warning) {}

    private final Settings settings;
    private final boolean given;
    private long capacity;
    private Optional<String> warning = Optional.empty();

    /** The preferred maximum for the sum of both regions. */
    private long maxTotalBytes = Long.MAX_VALUE;

    private HeapSizing(Settings settings) {
        this.settings = settings;
        this.given = settings.isSet(Setting.HEAP_SIZE);
        this.capacity = given ? settings.bytes(Setting.HEAP_SIZE) : Long.MAX_VALUE;
    }

    /**
     * Returns sizes that fit everywhere.
     *
     * @param hosts the PEs of each host
     * @param sharedMemoryGroups each set of PEs that map each other's heaps
     * @param networkBytes the size of a PE's network files in the shared-memory directory
     */
    static Choice choose(
            Settings settings,
            Collection<List<PeHostInfo>> hosts,
            Collection<List<PeHostInfo>> sharedMemoryGroups,
            long networkBytes) {
        HeapSizing sizing = new HeapSizing(settings);
        boolean roomForUdp = !settings.is(Setting.TRANSPORT, "auto")
                || hosts.stream().allMatch(pes -> sizing.hasRoomFor(networkBytes, pes));
        long network = roomForUdp ? networkBytes : 0;
        for (List<PeHostInfo> pes : hosts) {
            sizing.fitShmDirectory(pes, network);
            sizing.fitMemory(pes, network);
        }
        Map<String, Long> mappings = new HashMap<>();
        for (List<PeHostInfo> pes : sharedMemoryGroups) {
            for (PeHostInfo pe : pes) {
                String process = pe.process() + "@" + pe.host();
                mappings.put(process, mappings.getOrDefault(process, 0L) + pes.size());
            }
        }
        for (List<PeHostInfo> pes : hosts) {
            for (PeHostInfo pe : pes) {
                sizing.fitLimits(pe, mappings.getOrDefault(pe.process() + "@" + pe.host(), 1L));
            }
        }
        long user = Math.ceilDiv(sizing.capacity, PAGE) * PAGE;
        long system = Math.min(Math.clamp(4 * user, DEFAULT_SYSTEM, MAX_SYSTEM), sizing.maxTotalBytes - user);
        return new Choice(new HeapFile.Regions(user, Math.max(MIN_SYSTEM, system & -PAGE)), roomForUdp, sizing.warning);
    }

    private static long freeBytes(List<PeHostInfo> pes) {
        long free = Long.MAX_VALUE;
        for (PeHostInfo pe : pes) {
            free = Math.min(free, pe.freeBytes());
        }
        return free;
    }

    /** The network's files may take half of what the heap leaves, since they grow with the peers. */
    private boolean hasRoomFor(long network, List<PeHostInfo> pes) {
        long share = freeBytes(pes) / pes.size() - RESERVE;
        return network <= (share - (given ? Math.min(capacity, share) : share / 2)) / 2;
    }

    private void fitShmDirectory(List<PeHostInfo> pes, long network) {
        long free = freeBytes(pes);
        long room = free / pes.size() - RESERVE - network;
        // Half stays free for teams, further peers and other programs.
        lowerDefault(room / 2);
        if (capacity <= room && (given || room / 2 >= SMALL_HEAP)) {
            return;
        }
        long heap = given ? capacity : 2 * SMALL_HEAP;
        BigInteger needed = BigInteger.valueOf(heap)
                .add(BigInteger.valueOf(RESERVE + network))
                .multiply(BigInteger.valueOf(pes.size()));
        // Only a step that is enough by itself is advised.
        String advice = (network == 0 ? "the heaps of " : "the heaps and network buffers of ") + pes.size()
                + " PEs on " + pes.getFirst().host() + " need " + needed + " bytes in " + settings.shmDirectory()
                + ", which has " + free + " free; "
                + (given && room >= MIB ? lowerHeap(" to " + room / MIB + "m") : "")
                + (network > 0 && heap <= room + network ? "use --transport auto or tcp, " : "")
                + "enlarge the directory (docker: --shm-size), or set shm.dir to another";
        if (capacity > room) {
            throw new ShmemException(advice);
        }
        warning = Optional.of("the symmetric heap has only " + (capacity >> 10) + " KiB. For " + SMALL_HEAP / MIB
                + " MiB, " + advice);
    }

    private void fitMemory(List<PeHostInfo> pes, long network) {
        Map<String, Integer> sharers = new HashMap<>();
        for (PeHostInfo pe : pes) {
            sharers.put(pe.memory().group(), sharers.getOrDefault(pe.memory().group(), 0) + 1);
        }
        for (PeHostInfo pe : pes) {
            int count = sharers.getOrDefault(pe.memory().group(), 1);
            lowerDefault(pe.memory().defaultHeapBytes(count));
            if (capacity + network > pe.memory().bytes() / count && MemoryLimit.counts(settings.shmDirectory())) {
                throw new ShmemException("the heaps of " + count + " PEs on " + pe.host() + " need "
                        + (capacity + network) * count + " bytes of memory, but the host or its cgroup has "
                        + pe.memory().bytes() + "; " + lowerHeap() + "run fewer PEs there, or ask for more memory");
            }
        }
    }

    private void fitLimits(PeHostInfo pe, long mappings) {
        ProcessLimits limits = pe.limits();
        long spare = limits.addressSpace() - limits.addressSpaceUsed() - JVM_GROWTH;
        long longest = Math.min(limits.fileSize(), Math.min(MAX_ADDRESS_SPACE, spare / 4 * 3) / mappings);
        maxTotalBytes = Math.min(maxTotalBytes, longest - HeapCore.MAX_ALIGNMENT);
        lowerDefault(Math.min(maxTotalBytes / 4 * 3, maxTotalBytes - MIN_SYSTEM));
        long least = Math.ceilDiv(capacity, PAGE) * PAGE + MIN_SYSTEM + HeapCore.MAX_ALIGNMENT;
        if (least > limits.fileSize()) {
            throw new ShmemException("ulimit -f allows files of " + limits.fileSize() + " bytes on " + pe.host()
                    + ", but a heap's file has " + least + "; " + lowerHeap() + "raise the limit to "
                    + Math.ceilDiv(least, 1024) + " (in bash; twice that in shells that count 512 bytes)");
        }
        if (least > (spare + (JVM_GROWTH - MIN_JVM_GROWTH)) / mappings) {
            throw new ShmemException(
                    "ulimit -v is " + (limits.addressSpace() >> 10) + " on " + pe.host() + ", where a JVM takes "
                            + (limits.addressSpaceUsed() >> 10) + " KiB itself and must map " + mappings + " x "
                            + (least >> 10) + " KiB of heaps; " + lowerHeap() + "lower -Xmx, or raise the limit to "
                            + neededAddressSpaceKiB(limits, least * mappings));
        }
    }

    /** A higher limit also raises the JVM's default Java heap, by up to half of the increase. */
    private static long neededAddressSpaceKiB(ProcessLimits limits, long mapped) {
        long lacking = limits.addressSpaceUsed() + 2 * JVM_GROWTH + mapped - limits.addressSpace();
        return (limits.addressSpace() + 2 * lacking) >> 10;
    }

    private void lowerDefault(long most) {
        if (!given) {
            capacity = Math.min(capacity, Math.max(PAGE, most & -PAGE));
        }
    }

    private String lowerHeap() {
        return lowerHeap("");
    }

    private String lowerHeap(String target) {
        return given
                ? "lower " + settings.describe(Setting.HEAP_SIZE) + target + " with --heap or SHMEM_SYMMETRIC_SIZE, "
                : "";
    }
}
