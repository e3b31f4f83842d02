package io.jshmem.runtime.collective;

import io.jshmem.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Allgather within one group. Block i of a buffer runs from {@code bounds[i]} to {@code bounds[i + 1]}.
 *
 * <p>Bruck's pattern serves every size: in each of log N steps a PE passes all that it has to the rank 2^k before it, and
 * receives each byte once. Blocks go straight to their final place, so a range that wraps around is two messages.
 */
final class Allgather {
    private static final int NOBODY = -1;

    private final CollectiveGroup group;
    private final Ranges outgoing = new Ranges();
    private final Ranges incoming = new Ranges();

    Allgather(CollectiveGroup group) {
        this.group = group;
    }

    /** Gathers block i from rank i's source. */
    void run(long dest, long source, long[] bounds) {
        if (AlgorithmSelection.isDirectAllgather(group, bounds[group.size])) {
            group.publish(source, dest);
            group.sync();
            read(dest, bounds);
            group.sync();
        } else {
            group.work.copy(dest + bounds[group.rank], source, bounds[group.rank + 1] - bounds[group.rank]);
            bruck(dest, bounds, null, NOBODY);
        }
    }

    /** Fills in a buffer in which each rank already has the blocks that it owns. */
    void inPlace(long buffer, long[] bounds, int[] owners) {
        bruck(buffer, bounds, owners, NOBODY);
    }

    /** Completes a scatter: the rank i places after the root has block i, and the root has all and receives nothing. */
    void fromRoot(long buffer, long[] bounds, int root) {
        bruck(buffer, bounds, null, root);
    }

    /** Reads the published source of each member of a local group into the block of that member's number in the team. */
    void read(long dest, long[] bounds) {
        for (int distance = 0; distance < group.size; distance++) {
            int member = group.ahead(distance);
            int block = group.pe(member);
            Memory.copy(
                    group.heap(member),
                    group.source(member),
                    group.work.heap,
                    dest + bounds[block],
                    bounds[block + 1] - bounds[block]);
        }
    }

    private void bruck(long buffer, long[] bounds, int @Nullable [] owners, int root) {
        int size = group.size;
        int shift = Math.max(root, 0);
        for (int distance = 1; distance < size; distance *= 2) {
            int count = Math.min(distance, size - distance);
            int to = group.ahead(size - distance);
            int from = group.ahead(distance);
            outgoing.start(Math.floorMod(group.rank - shift, size), to == root ? 0 : count);
            incoming.start(Math.floorMod(from - shift, size), group.rank == root ? 0 : count);
            while (true) {
                long sendBytes = outgoing.next(bounds, owners);
                long receiveBytes = incoming.next(bounds, owners);
                if (sendBytes == 0 && receiveBytes == 0) {
                    break;
                }
                group.exchange(to, buffer + outgoing.offset, sendBytes, from, buffer + incoming.offset, receiveBytes);
            }
        }
    }

    /** Iterates over the contiguous ranges of a buffer whose blocks belong to {@code count} ranks starting at {@code first}. */
    private final class Ranges {
        long offset;
        private int first;
        private int count;
        private int block;

        void start(int first, int count) {
            this.first = first;
            this.count = count;
            this.block = 0;
        }

        /** Moves to the next range that is not empty and returns its size, or 0 at the end. */
        long next(long[] bounds, int @Nullable [] owners) {
            int blocks = bounds.length - 1;
            while (block < blocks) {
                offset = bounds[block];
                while (block < blocks && wanted(owners == null ? block : owners[block])) {
                    block++;
                }
                long bytes = bounds[block++] - offset;
                if (bytes > 0) {
                    return bytes;
                }
            }
            return 0;
        }

        private boolean wanted(int owner) {
            return (owner >= first ? owner - first : owner - first + group.size) < count;
        }
    }
}
