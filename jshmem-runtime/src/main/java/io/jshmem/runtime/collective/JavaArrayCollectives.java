package io.jshmem.runtime.collective;

import io.jshmem.ReduceOp;
import io.jshmem.spi.ElementType;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;

/** Runs the collectives on primitive Java arrays of any size, a piece at a time, through memory that peers can reach. */
public final class JavaArrayCollectives {
    /** Small enough to stay in the second-level cache between the copy in and the copy out. */
    private static final long PIECE = 256 << 10;

    private final HierarchicalCollectives levels;
    private final CollectiveWorkspace work;
    private final MemorySegment heap;
    private final int size;
    private final int rank;

    JavaArrayCollectives(HierarchicalCollectives levels, CollectiveWorkspace work, TeamTopology placement) {
        this.levels = levels;
        this.work = work;
        this.heap = work.heap;
        this.size = placement.members.length;
        this.rank = placement.rank;
    }

    public void reduce(ReduceOp op, ElementType type, Object array, long bytes) {
        for (long done = 0; done < bytes && size > 1; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long stage = copyIn(array, done, piece);
            levels.reduce(work.combiner(op, type), stage, stage, piece);
            Memory.read(heap, stage, array, done, piece);
        }
    }

    public void scan(ReduceOp op, ElementType type, Object array, long bytes, boolean inclusive) {
        for (long done = 0; done < bytes; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long stage = copyIn(array, done, piece);
            levels.scan(work.combiner(op, type), stage, stage, piece, inclusive);
            Memory.read(heap, stage, array, done, piece);
        }
    }

    public void broadcast(Object array, long bytes, int root) {
        for (long done = 0; done < bytes && size > 1; done += PIECE) {
            long piece = Math.min(PIECE, bytes - done);
            long stage = rank == root ? copyIn(array, done, piece) : work.bounce.atLeast(piece);
            levels.broadcast(stage, stage, piece, root);
            if (rank != root) {
                Memory.read(heap, stage, array, done, piece);
            }
        }
    }

    /** Puts member i's source between {@code edges[i]} and {@code edges[i + 1]} of {@code dest}. */
    public void allgather(Object dest, Object source, long[] edges) {
        long[] within = new long[edges.length];
        for (long done = 0; done < edges[size]; done += PIECE) {
            for (int i = 0; i <= size; i++) {
                within[i] = Math.clamp(edges[i] - done, 0, PIECE);
            }
            long stage = work.bounce.atLeast(within[size]);
            long own = within[rank + 1] - within[rank];
            if (own > 0) {
                Memory.write(heap, stage + within[rank], source, done + within[rank] - edges[rank], own);
            }
            levels.allgather(stage, stage + within[rank], within);
            Memory.read(heap, stage, dest, done, within[size]);
        }
    }

    public void alltoall(Object dest, Object source, int width, long block) {
        long most = Math.max(Long.BYTES, (PIECE / size) & -Long.BYTES);
        for (long done = 0; done < block; done += most) {
            long piece = Math.min(most, block - done);
            long out = work.bounce.atLeast(2L * size * piece);
            long in = out + size * piece;
            for (int member = 0; member < size; member++) {
                Memory.write(heap, out + member * piece, source, member * block + done, piece);
            }
            levels.alltoall(in, width, out, width, width, piece / width);
            for (int member = 0; member < size; member++) {
                Memory.read(heap, in + member * piece, dest, member * block + done, piece);
            }
        }
    }

    /** Returns the root's bytes on every member. */
    public byte[] share(byte[] bytes, int root) {
        long length =
                levels.words.reduce(work.combiner(ReduceOp.MAX, ElementType.LONG), rank == root ? bytes.length : 0);
        byte[] shared = rank == root ? bytes : new byte[(int) length];
        broadcast(shared, length, root);
        return shared;
    }

    private long copyIn(Object array, long from, long bytes) {
        long stage = work.bounce.atLeast(bytes);
        Memory.write(heap, stage, array, from, bytes);
        return stage;
    }
}
