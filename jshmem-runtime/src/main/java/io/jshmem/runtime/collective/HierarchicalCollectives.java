package io.jshmem.runtime.collective;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.ContextCore;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's collectives on its groups. When some members share memory and some do not, the members of a host work
 * through their memory and only its leader uses the network. Otherwise the whole team is the one level.
 */
public final class HierarchicalCollectives {
    /** A group with its algorithms. */
    record Level(CollectiveGroup group, Broadcast broadcast, Allgather allgather, Allreduce allreduce, Scan scan) {
        static Level of(CollectiveGroup group) {
            Allgather allgather = new Allgather(group);
            return new Level(group, new Broadcast(group, allgather), allgather, new Allreduce(group), new Scan(group));
        }
    }

    public final MetadataAllgather metadata;
    public final JavaArrayCollectives arrays;
    public final CollectiveWorkspace work;

    private final ContextCore core;
    private final TeamTopology topology;
    private final boolean twoLevel;
    private final Alltoall alltoall;

    /** This host's members, or the whole team if it has one level. */
    private final Level inner;

    /** Set on the leaders of a team with two levels. */
    private final @Nullable Level outer;

    /** Set if the team has two levels, and its hosts hold consecutive ranks. */
    private final @Nullable HierarchicalScan hostScan;

    /** These two are made at their first use. */
    private @Nullable Scan flatScan;

    private @Nullable HierarchicalAlltoall hostAlltoall;

    /** Creates the groups. {@code areas} gives a member's zeroed area. */
    public HierarchicalCollectives(
            CollectiveWorkspace work, ContextCore core, TeamTopology topology, IntToLongFunction areas) {
        this.work = work;
        this.core = core;
        this.topology = topology;
        this.twoLevel = topology.isTwoLevel();
        int rank = topology.rank;
        int localRank = topology.localRanks[rank];
        this.inner = Level.of(
                twoLevel
                        ? group(topology.localMembers, areas, topology.localGroupOffset(), localRank, true)
                        : whole(areas, topology.groupOffset()));
        this.outer = twoLevel && localRank == 0
                ? Level.of(group(topology.leaders, areas, topology.groupOffset(), topology.hosts[rank], false))
                : null;
        this.metadata = new MetadataAllgather(this, areas.applyAsLong(rank) + TeamTopology.METADATA_BUFFER, topology);
        this.arrays = new JavaArrayCollectives(this, work, topology);
        this.alltoall = new Alltoall(this, inner.group, topology);
        this.hostScan = twoLevel && topology.isConsecutive()
                ? new HierarchicalScan(inner, outer, topology.hosts[rank] == 0)
                : null;
        this.flatScan = twoLevel ? null : inner.scan;
    }

    private CollectiveGroup whole(IntToLongFunction areas, long offset) {
        int[] everyone = new int[topology.members.length];
        Arrays.setAll(everyone, member -> member);
        return group(everyone, areas, offset, topology.rank, topology.isLocal());
    }

    private CollectiveGroup group(int[] pes, IntToLongFunction areas, long offset, int rank, boolean local) {
        @Nullable MemorySegment[] heaps = new MemorySegment[pes.length];
        for (int i = 0; i < pes.length; i++) {
            heaps[i] = work.peers.heap(topology.members[pes[i]]);
        }
        return new CollectiveGroup(
                work, core, pes, heaps, member -> areas.applyAsLong(pes[member]) + offset, rank, local);
    }

    /** A sync after which nobody writes to this PE's area any more. */
    public void syncForLeaving() {
        inner.group.syncByFlags();
        if (twoLevel) {
            if (outer != null) {
                outer.group.syncByFlags();
            }
            inner.group.syncByFlags();
        }
    }

    public void sync() {
        inner.group.sync();
        if (twoLevel) {
            if (outer != null) {
                outer.group.sync();
            }
            inner.group.sync();
        }
    }

    /** A root that wants no copy of its own passes its source as dest. */
    public void broadcast(long dest, long source, long bytes, int root) {
        if (!twoLevel) {
            inner.broadcast.run(dest, source, bytes, root);
            return;
        }
        boolean rootIsHere = topology.hosts[root] == topology.hosts[topology.rank];
        if (rootIsHere) {
            inner.broadcast.run(dest, source, bytes, topology.localRanks[root]);
        }
        if (outer != null) {
            outer.broadcast.run(dest, dest, bytes, topology.hosts[root]);
        }
        if (!rootIsHere) {
            inner.broadcast.run(dest, dest, bytes, 0);
        }
    }

    /** Gathers member i's source into {@code dest} between {@code bounds[i]} and {@code bounds[i + 1]}. Not all may be empty. */
    public void allgather(long dest, long source, long[] bounds) {
        if (!twoLevel) {
            inner.allgather.run(dest, source, bounds);
            return;
        }
        inner.group.publish(source, dest);
        inner.group.sync();
        if (outer != null) {
            inner.allgather.read(dest, bounds);
            outer.allgather.inPlace(dest, bounds, topology.hosts);
        }
        inner.broadcast.run(dest, dest, bounds[bounds.length - 1], 0);
    }

    public void reduce(ReductionAccumulator accumulator, long dest, long source, long bytes) {
        inner.allreduce.run(accumulator, dest, source, bytes);
        if (twoLevel) {
            if (outer != null) {
                outer.allreduce.run(accumulator, dest, dest, bytes);
            }
            inner.broadcast.run(dest, dest, bytes, 0);
        }
    }

    public void scan(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        prepareScan();
        if (hostScan != null) {
            hostScan.run(accumulator, dest, source, bytes, inclusive);
        } else {
            requireNonNull(flatScan).run(accumulator, dest, source, bytes, inclusive);
        }
    }

    /** The first call may use {@link #metadata}. */
    void prepareScan() {
        if (hostScan == null && flatScan == null) {
            // Ranks that go back and forth between hosts cross the network at every step of any scan.
            metadata.gather(work.keep(CollectiveGroup.areaBytes(topology.members.length, false)), 0);
            flatScan = new Scan(whole(metadata::first, 0));
        }
    }

    /** Strides are in bytes. */
    public void alltoall(long dest, long destStride, long source, long sourceStride, int width, long count) {
        if (!twoLevel) {
            alltoall.run(dest, destStride, source, sourceStride, width, count);
        } else if (!AlgorithmSelection.packsAlltoall(work, topology.members.length, count * width)) {
            alltoall.read(dest, destStride, source, sourceStride, width, count);
        } else {
            if (hostAlltoall == null) {
                hostAlltoall = new HierarchicalAlltoall(this, inner.group, topology);
            }
            hostAlltoall.run(dest, destStride, source, sourceStride, width, count);
        }
    }
}
