package io.jshmem.runtime.collective;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;

/** Runs the collectives on primitive Java arrays of any size, a piece at a time, through a bounce buffer in the heap. */
public final class JavaArrayCollectives {
    /** Small enough to stay in the second-level cache between the copy in and the copy out. */
    private static final long PIECE = 256 << 10;

    private final HierarchicalCollectives algorithms;
    private final CollectiveWorkspace work;
    private final MemorySegment heap;
    private final int size;
    private final int rank;

    JavaArrayCollectives(HierarchicalCollectives algorithms, CollectiveWorkspace work, TeamTopology topology) {
        this.algorithms = algorithms;
        this.work = work;
        this.heap = work.heap;
        this.size = topology.members.length;
        this.rank = topology.rank;
    }

    public void reduce(ReduceOp op, ElementType type, Object array, long bytes) {
        for (long done = 0; done < bytes && size > 1; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long buffer = copyIn(array, done, piece);
            algorithms.reduce(work.accumulator(op, type), buffer, buffer, piece);
            Memory.read(heap, buffer, array, done, piece);
        }
    }

    public void scan(ReduceOp op, ElementType type, Object array, long bytes, boolean inclusive) {
        for (long done = 0; done < bytes; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long buffer = copyIn(array, done, piece);
            algorithms.scan(work.accumulator(op, type), buffer, buffer, piece, inclusive);
            Memory.read(heap, buffer, array, done, piece);
        }
    }

    public void broadcast(Object array, long bytes, int root) {
        for (long done = 0; done < bytes && size > 1; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long buffer = rank == root ? copyIn(array, done, piece) : work.bounce.atLeast(piece);
            algorithms.broadcast(buffer, buffer, piece, root);
            if (rank != root) {
                Memory.read(heap, buffer, array, done, piece);
            }
        }
    }

    /** Puts member i's source between {@code bounds[i]} and {@code bounds[i + 1]} of {@code dest}. */
    public void allgather(Object dest, Object source, long[] bounds) {
        long[] within = new long[bounds.length];
        for (long done = 0; done < bounds[size]; done += PIECE) {
            for (int i = 0; i <= size; i++) {
                within[i] = Math.clamp(bounds[i] - done, 0, PIECE);
            }
            long buffer = work.bounce.atLeast(within[size]);
            long own = within[rank + 1] - within[rank];
            if (own > 0) {
                Memory.write(heap, buffer + within[rank], source, done + within[rank] - bounds[rank], own);
            }
            algorithms.allgather(buffer, buffer + within[rank], within);
            Memory.read(heap, buffer, dest, done, within[size]);
        }
    }

    public void alltoall(Object dest, Object source, int width, long block) {
        long max = Math.max(Long.BYTES, (PIECE / size) & -Long.BYTES);
        for (long done = 0; done < block; done += max) {
            long piece = Math.min(max, block - done);
            long out = work.bounce.atLeast(2L * size * piece);
            long in = out + size * piece;
            for (int member = 0; member < size; member++) {
                Memory.write(heap, out + member * piece, source, member * block + done, piece);
            }
            algorithms.alltoall(in, width, out, width, width, piece / width);
            for (int member = 0; member < size; member++) {
                Memory.read(heap, in + member * piece, dest, member * block + done, piece);
            }
        }
    }

    /** Returns the root's bytes on every member. */
    public byte[] share(byte[] bytes, int root) {
        long length = algorithms.metadata.reduce(
                work.accumulator(ReduceOp.MAX, ElementType.LONG), rank == root ? bytes.length : 0);
        byte[] shared = rank == root ? bytes : new byte[(int) length];
        broadcast(shared, length, root);
        return shared;
    }

    private long copyIn(Object array, long from, long bytes) {
        long buffer = work.bounce.atLeast(bytes);
        Memory.write(heap, buffer, array, from, bytes);
        return buffer;
    }
}
