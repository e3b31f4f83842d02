package io.jshmem.runtime.collective;

import io.jshmem.spi.Memory;

/** Broadcast within one group. */
final class Broadcast {
    private final CollectiveGroup group;
    private final Allgather allgather;
    private final long[] pieces;

    Broadcast(CollectiveGroup group, Allgather allgather) {
        this.group = group;
        this.allgather = allgather;
        this.pieces = new long[group.size + 1];
    }

    /** Copies the root's source to every dest. A root that wants no copy of its own passes its source as dest. */
    void run(long dest, long source, long bytes, int root) {
        boolean isRoot = group.rank == root;
        if (AlgorithmSelection.isDirect(group, bytes)) {
            direct(dest, source, bytes, root);
            return;
        }
        long buffer = isRoot ? source : dest;
        if (AlgorithmSelection.scattersBroadcast(group, bytes)) {
            for (int i = 0; i <= group.size; i++) {
                pieces[i] = Math.min(bytes, Math.ceilDiv(bytes, group.size) * i);
            }
            tree(buffer, bytes, root, true);
            allgather.fromRoot(buffer, pieces, root);
        } else {
            tree(buffer, bytes, root, false);
        }
        if (isRoot) {
            group.work.copy(dest, source, bytes);
        }
    }

    /** Every member reads the root's memory at once. */
    private void direct(long dest, long source, long bytes, int root) {
        if (group.rank == root) {
            group.publish(source, dest);
        }
        group.sync();
        if (group.rank != root || dest != source) {
            long first = AlgorithmSelection.staggersBroadcast(bytes) ? staggeredStart(bytes, root) : 0;
            long from = group.source(root);
            Memory.copy(group.heap(root), from + first, group.work.heap, dest + first, bytes - first);
            if (first > 0) {
                Memory.copy(group.heap(root), from, group.work.heap, dest, first);
            }
        }
        group.sync();
    }

    /** Each member starts at a slice of its own, because cores that read the same lines in step slow each other down. */
    private long staggeredStart(long bytes, int root) {
        return Allreduce.boundary(bytes, (group.ahead(group.size - root) + 1) % group.size, group.size);
    }

    /** A binomial tree. To {@code scatter}, each child gets only the pieces of its subtree. */
    private void tree(long buffer, long bytes, int root, boolean scatter) {
        int size = group.size;
        int place = group.ahead(size - root);
        int span = place == 0 ? Integer.highestOneBit(size) << 1 : Integer.lowestOneBit(place);
        if (place != 0) {
            long from = scatter ? pieces[place] : 0;
            long to = scatter ? pieces[Math.min(size, place + span)] : bytes;
            group.receive(group.ahead(size - span), buffer + from, to - from);
        }
        for (span >>= 1; span > 0; span >>= 1) {
            if (place + span < size) {
                long from = scatter ? pieces[place + span] : 0;
                long to = scatter ? pieces[Math.min(size, place + 2 * span)] : bytes;
                group.send(group.ahead(span), buffer + from, to - from);
            }
        }
    }
}
