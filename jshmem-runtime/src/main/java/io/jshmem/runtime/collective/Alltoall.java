package io.jshmem.runtime.collective;

import io.jshmem.spi.StridedCopy;
import java.lang.foreign.MemorySegment;

/** All-to-all within a whole team. Strides are in bytes here. */
final class Alltoall {
    private final CollectiveGroup group;
    private final CollectiveWorkspace work;
    private final HierarchicalCollectives algorithms;
    private final TeamTopology topology;

    Alltoall(HierarchicalCollectives algorithms, CollectiveGroup group, TeamTopology topology) {
        this.algorithms = algorithms;
        this.group = group;
        this.work = group.work;
        this.topology = topology;
    }

    /** Runs the all-to-all of a team with one level, whose group is the whole team. */
    void run(long dest, long destStride, long source, long sourceStride, int width, long count) {
        long block = count * width;
        boolean contiguous = destStride == width && sourceStride == width;
        if (contiguous && AlgorithmSelection.isPairwiseAlltoall(group, block)) {
            pairwise(dest, source, block);
        } else if (AlgorithmSelection.isBruckAlltoall(group, block)) {
            bruck(dest, destStride, source, sourceStride, width, count);
        } else if (group.local) {
            write(dest, destStride, source, sourceStride, width, count);
        } else {
            read(dest, destStride, source, sourceStride, width, count);
        }
    }

    private void pairwise(long dest, long source, long block) {
        for (int distance = 1; distance < group.size; distance++) {
            int to = group.ahead(distance);
            int from = group.ahead(group.size - distance);
            group.exchange(to, source + to * block, block, from, dest + from * block, block);
        }
        work.copy(dest + group.rank * block, source + group.rank * block, block);
    }

    /** Bruck's algorithm: a block that must travel d ranks moves on in step k if bit k of d is set. */
    private void bruck(long dest, long destStride, long source, long sourceStride, int width, long count) {
        int size = group.size;
        long block = count * width;
        long blocks = work.scratch.atLeast(2L * size * block);
        long packet = blocks + size * block;
        for (int d = 0; d < size; d++) {
            long from = source + group.ahead(d) * count * sourceStride;
            StridedCopy.read(work.heap, from, sourceStride, work.heap, blocks + d * block, width, width, count);
        }
        for (int distance = 1; distance < size; distance *= 2) {
            long bytes = 0;
            for (int d = distance; d < size; d = (d + 1) | distance, bytes += block) {
                work.copy(packet + bytes, blocks + d * block, block);
            }
            group.channel(group.ahead(distance)).send(work.heap, packet, bytes);
            EagerChannel in = group.channel(group.ahead(size - distance));
            long at = in.receive(bytes);
            for (int d = distance; d < size; d = (d + 1) | distance, at += block) {
                work.copy(blocks + d * block, at, block);
            }
            in.release();
        }
        for (int d = 0; d < size; d++) {
            long to = dest + group.ahead(size - d) * count * destStride;
            StridedCopy.write(work.heap, to, destStride, work.heap, blocks + d * block, width, width, count);
        }
    }

    /** Each member writes its blocks, which its own cache is likely to hold, into the others' memory. */
    private void write(long dest, long destStride, long source, long sourceStride, int width, long count) {
        group.publish(source, dest);
        group.sync();
        for (int distance = 1; distance <= group.size; distance++) {
            int member = group.ahead(distance);
            long from = source + member * count * sourceStride;
            long to = group.dest(member) + group.rank * count * destStride;
            StridedCopy.write(group.heap(member), to, destStride, work.heap, from, sourceStride, width, count);
        }
        group.sync();
    }

    /** Each member gets its block from every other, starting with its neighbour so that no source is read by all at once. */
    void read(long dest, long destStride, long source, long sourceStride, int width, long count) {
        algorithms.metadata.gather(source, 0);
        MemorySegment heap = work.heap;
        int size = topology.members.length;
        int rank = topology.rank;
        for (int distance = 1; distance <= size; distance++) {
            int member = (rank + distance) % size;
            long from = algorithms.metadata.first(member) + rank * count * sourceStride;
            long to = dest + member * count * destStride;
            if (destStride == width && sourceStride == width) {
                group.core.get(from, heap, to, count * width, member, false);
            } else {
                group.core.getStrided(from, sourceStride, heap, to, destStride, width, count, member);
            }
        }
        group.core.quiet();
        algorithms.sync();
    }
}
