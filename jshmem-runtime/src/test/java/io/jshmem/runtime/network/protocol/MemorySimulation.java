package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.stream.MemoryNetwork;
import io.jshmem.runtime.network.stream.MultiRailTransport;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A simulation on streams in memory. */
final class MemorySimulation extends Simulation {
    final MemoryNetwork udp;
    final MemoryNetwork tcp;

    /** Creates a job on {@link #tcp}, or {@code multiRail} on both networks. A stream holds {@code capacity} bytes. */
    MemorySimulation(int nPes, long heapBytes, long seed, int capacity, boolean multiRail) {
        SplittableRandom random = new SplittableRandom(seed);
        this(
                nPes,
                heapBytes,
                random,
                new MemoryNetwork(nPes, random.nextLong(), capacity, MemoryNetwork.UDP),
                new MemoryNetwork(nPes, random.nextLong(), capacity, MemoryNetwork.TCP),
                multiRail);
    }

    private MemorySimulation(
            int nPes,
            long heapBytes,
            SplittableRandom random,
            MemoryNetwork udp,
            MemoryNetwork tcp,
            boolean multiRail) {
        super(
                IntStream.range(0, nPes)
                        .mapToObj(pe -> MemoryNetwork.address(pe, pe))
                        .toList(),
                heapBytes,
                random,
                pe -> multiRail ? new MultiRailTransport(udp.transport(pe), tcp.transport(pe), pe) : tcp.transport(pe),
                pe -> udp.isReady(pe) || tcp.isReady(pe));
        this.udp = udp;
        this.tcp = tcp;
    }
}
