package io.jshmem.runtime.collective;

import io.jshmem.spi.ContextCore;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's collectives on its groups. When some members share memory and some do not, the members of a host work
 * through their memory and only its leader uses the network. Otherwise the whole team is the one level.
 */
final class Levels {
    private record Level(Group group, Broadcast broadcast, Allgather allgather, Reduction reduction) {
        static Level of(Group group) {
            Allgather allgather = new Allgather(group);
            return new Level(group, new Broadcast(group, allgather), allgather, new Reduction(group));
        }
    }

    final Group whole;
    final WordGather words;
    final Scan scan;
    final Alltoall alltoall;

    private final Placement placement;
    private final boolean twoLevel;

    /** This host's members, or the whole team if it has one level. */
    private final Level inner;

    /** Set on the leaders of a team with two levels. */
    private final @Nullable Level outer;

    /** Creates the groups, given each member's zeroed area. */
    Levels(Workspace work, ContextCore core, Placement placement, long[] areas) {
        this.placement = placement;
        this.twoLevel = placement.isTwoLevel();
        int rank = placement.rank;
        int[] everyone = new int[areas.length];
        for (int i = 0; i < everyone.length; i++) {
            everyone[i] = i;
        }
        this.whole = group(work, core, everyone, areas, placement.wholeOffset(), rank, placement.isLocal());
        this.inner = Level.of(
                twoLevel
                        ? group(
                                work,
                                core,
                                placement.neighbours,
                                areas,
                                placement.neighboursOffset(),
                                placement.places[rank],
                                true)
                        : whole);
        this.outer = twoLevel && placement.places[rank] == 0
                ? Level.of(group(
                        work, core, placement.leaders, areas, placement.leadersOffset(), placement.hosts[rank], false))
                : null;
        this.words = new WordGather(this, work.heap, areas[rank], areas.length);
        this.scan = new Scan(whole);
        this.alltoall = new Alltoall(whole, words);
    }

    private Group group(
            Workspace work, ContextCore core, int[] pes, long[] areas, long offset, int rank, boolean local) {
        long[] groupAreas = new long[pes.length];
        @Nullable MemorySegment[] heaps = new MemorySegment[pes.length];
        for (int i = 0; i < pes.length; i++) {
            groupAreas[i] = areas[pes[i]] + offset;
            heaps[i] = work.fabric.heap(placement.members[pes[i]]);
        }
        return new Group(work, core, pes, heaps, groupAreas, rank, local);
    }

    void sync() {
        inner.group.sync();
        if (twoLevel) {
            if (outer != null) {
                outer.group.sync();
            }
            inner.group.sync();
        }
    }

    /** A root that wants no copy of its own passes its source as dest. */
    void broadcast(long dest, long source, long bytes, int root) {
        if (!twoLevel) {
            inner.broadcast.run(dest, source, bytes, root);
            return;
        }
        boolean rootIsHere = placement.hosts[root] == placement.hosts[placement.rank];
        if (rootIsHere) {
            inner.broadcast.run(dest, source, bytes, placement.places[root]);
        }
        if (outer != null) {
            outer.broadcast.run(dest, dest, bytes, placement.hosts[root]);
        }
        if (!rootIsHere) {
            inner.broadcast.run(dest, dest, bytes, 0);
        }
    }

    /** Gathers member i's source into {@code dest} between {@code edges[i]} and {@code edges[i + 1]}. Not all may be empty. */
    void allgather(long dest, long source, long[] edges) {
        if (!twoLevel) {
            inner.allgather.run(dest, source, edges);
            return;
        }
        inner.group.publish(source, dest);
        inner.group.sync();
        if (outer != null) {
            inner.allgather.read(dest, edges);
            outer.allgather.inPlace(dest, edges, placement.hosts);
        }
        inner.broadcast.run(dest, dest, edges[edges.length - 1], 0);
    }

    void reduce(Combiner combiner, long dest, long source, long bytes) {
        inner.reduction.run(combiner, dest, source, bytes);
        if (twoLevel) {
            if (outer != null) {
                outer.reduction.run(combiner, dest, dest, bytes);
            }
            inner.broadcast.run(dest, dest, bytes, 0);
        }
    }
}
