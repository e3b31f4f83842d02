package io.jshmem.runtime.collective;

import org.jspecify.annotations.Nullable;

/**
 * Prefix reductions of a team with two levels whose hosts hold consecutive ranks. Each host scans its own members, its
 * leader learns the total of the hosts before it, and every member adds that.
 */
final class HierarchicalScan {
    private static final long PIECE = 256 << 10;

    private final CollectiveGroup inner;
    private final CollectiveWorkspace work;
    private final HierarchicalCollectives.Level host;
    private final HierarchicalCollectives.@Nullable Level leaders;
    private final boolean firstHost;

    HierarchicalScan(
            HierarchicalCollectives.Level host, HierarchicalCollectives.@Nullable Level leaders, boolean firstHost) {
        this.host = host;
        this.leaders = leaders;
        this.inner = host.group();
        this.work = inner.work;
        this.firstHost = firstHost;
    }

    void run(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        for (long done = 0; done < bytes; done += PIECE) {
            piece(accumulator, dest + done, source + done, Math.min(PIECE, bytes - done), inclusive);
        }
    }

    private void piece(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        long before = work.partial.atLeast(bytes);
        host.allreduce().run(accumulator, before, source, bytes);
        host.scan().run(accumulator, dest, source, bytes, inclusive);
        if (leaders != null) {
            leaders.scan().run(accumulator, before, before, bytes, false);
        }
        if (firstHost) {
            return;
        }
        host.broadcast().run(before, before, bytes, 0);
        if (inclusive || inner.rank > 0) {
            accumulator.combine(work.heap, dest, before, dest, bytes, false);
        } else {
            // Not combined with the identity, which would turn a sum of -0.0 into 0.0.
            work.copy(dest, before, bytes);
        }
    }
}
