package io.jshmem.runtime.collective;

import io.jshmem.spi.StridedCopy;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;

/**
 * All-to-all of a team with two levels. What one host has for another is packed by one of its members, fetched in one
 * piece by one member of the other host, and unpacked there. The members of a host share the other hosts among them, so
 * each talks to few. Where hosts are fewer than a host's members, each pair of hosts has several such rails.
 *
 * <pre>
 * scratch = | packed, even rounds | packed, odd rounds | fetched |      each with a slot for each rail of this PE
 * </pre>
 *
 * Strides are in bytes.
 */
final class HierarchicalAlltoall {
    /** About the most that a PE packs in a round. */
    private static final long ROUND_BYTES = 512 << 10;

    private final HierarchicalCollectives algorithms;
    private final CollectiveGroup inner;
    private final CollectiveWorkspace work;
    private final int[][] hosts;
    private final int myHost;
    private final int railsPerPair;

    /** The rails of a host are numbered by the distance to the other host, and assigned to its members round-robin. */
    private final int rails;

    private final int largestHost;
    private final long maxBlocks;
    private final long[] sources;
    private final long[] dests;

    private long destStride;
    private long sourceStride;
    private int width;
    private long count;

    HierarchicalAlltoall(HierarchicalCollectives algorithms, CollectiveGroup inner, TeamTopology topology) {
        this.algorithms = algorithms;
        this.inner = inner;
        this.work = inner.work;
        this.hosts = topology.membersByHost();
        this.myHost = topology.hosts[topology.rank];
        IntSummaryStatistics hostSizes =
                Arrays.stream(hosts).mapToInt(members -> members.length).summaryStatistics();
        this.largestHost = hostSizes.getMax();
        this.railsPerPair = Math.max(1, hostSizes.getMin() / (hosts.length - 1));
        this.rails = railsPerPair * (hosts.length - 1);
        this.maxBlocks = IntStream.range(0, hosts.length)
                .mapToLong(this::blocksPerPe)
                .max()
                .orElseThrow();
        this.sources = new long[inner.size];
        this.dests = new long[inner.size];
    }

    void run(long dest, long destStride, long source, long sourceStride, int width, long count) {
        this.destStride = destStride;
        this.sourceStride = sourceStride;
        this.width = width;
        this.count = count;
        learnBuffers(dest, source);
        long step = Math.clamp(ROUND_BYTES / (maxBlocks * width), 1, count);
        long part = maxBlocks * step * width;
        long scratch = work.scratch.atLeast(3 * part);
        for (long done = 0; done < count; done += step) {
            long elements = Math.min(step, count - done);
            long half = done / step % 2 * part;
            packOrUnpack(true, scratch + half, done, elements);
            // A member that passes this sync has fetched the previous round, so that round's half can be packed again.
            if (done == 0) {
                algorithms.metadata.gather(scratch, 0);
            } else {
                algorithms.sync();
            }
            fetch(scratch + 2 * part, half, elements * width);
            copyWithinHost(dest, done, elements);
            inner.core.quiet();
            packOrUnpack(false, scratch + 2 * part, done, elements);
        }
        algorithms.sync();
    }

    private void learnBuffers(long dest, long source) {
        inner.publish(source, dest);
        inner.sync();
        for (int member = 0; member < inner.size; member++) {
            sources[member] = inner.source(member);
            dests[member] = inner.dest(member);
        }
        // The gather publishes again.
        inner.sync();
    }

    /** Packs this PE's rails from the sources of this host's members, or unpacks them into their dests. */
    private void packOrUnpack(boolean packing, long slots, long done, long elements) {
        for (int rail = inner.rank; rail < rails; rail += inner.size) {
            int[] others = hosts[otherHost(rail)];
            long at = slots + slot(myHost, rail) * elements * width;
            int receivers = packing ? others.length : inner.size;
            long end = boundary(others.length, rail % railsPerPair + 1);
            for (long pair = boundary(others.length, rail % railsPerPair); pair < end; pair++, at += elements * width) {
                int sender = (int) (pair / receivers);
                int receiver = (int) (pair % receivers);
                if (packing) {
                    long from = sources[sender] + (others[receiver] * count + done) * sourceStride;
                    StridedCopy.read(inner.heap(sender), from, sourceStride, work.heap, at, width, width, elements);
                } else {
                    long to = dests[receiver] + (others[sender] * count + done) * destStride;
                    StridedCopy.read(work.heap, at, width, inner.heap(receiver), to, destStride, width, elements);
                }
            }
        }
    }

    private void fetch(long slots, long half, long block) {
        for (int rail = inner.rank; rail < rails; rail += inner.size) {
            int other = otherHost(rail);
            int size = hosts[other].length;
            int share = rail % railsPerPair;
            int theirs = Math.floorMod(myHost - other - 1, hosts.length) * railsPerPair + share;
            int partner = hosts[other][theirs % size];
            inner.core.get(
                    algorithms.metadata.first(partner) + half + slot(other, theirs) * block,
                    work.heap,
                    slots + slot(myHost, rail) * block,
                    (boundary(size, share + 1) - boundary(size, share)) * block,
                    partner,
                    false);
        }
    }

    private void copyWithinHost(long dest, long done, long elements) {
        for (int distance = 0; distance < inner.size; distance++) {
            int member = inner.ahead(distance);
            long from = sources[member] + (inner.pe(inner.rank) * count + done) * sourceStride;
            long to = dest + (inner.pe(member) * count + done) * destStride;
            StridedCopy.read(inner.heap(member), from, sourceStride, work.heap, to, destStride, width, elements);
        }
    }

    private int otherHost(int rail) {
        return (myHost + 1 + rail / railsPerPair) % hosts.length;
    }

    /** Returns where a share starts among the pairs of a sender and a receiver, between this host and one of that size. */
    private long boundary(int otherSize, int share) {
        return (long) inner.size * otherSize * share / railsPerPair;
    }

    /** Returns the first block of a rail in the scratch of the member that has it. */
    private long slot(int host, int rail) {
        return rail / hosts[host].length * blocksPerRail(host);
    }

    private long blocksPerRail(int host) {
        return Math.ceilDiv((long) hosts[host].length * largestHost, railsPerPair);
    }

    private long blocksPerPe(int host) {
        return Math.ceilDiv(rails, hosts[host].length) * blocksPerRail(host);
    }
}
