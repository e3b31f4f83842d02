package io.jshmem.spi;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.exchange.Request;

/** A team's collectives on heap offsets. The caller has checked ranges and overlaps. Sizes are in bytes. */
public interface SymmetricCore {
    void broadcast(ElementType type, long dest, long source, long bytes, int root, boolean writeRoot);

    Request<?> startBroadcast(ElementType type, long dest, long source, long bytes, int root, boolean writeRoot);

    /** Returns the bytes collected; throws on every PE if they exceed any PE's capacity. */
    long collect(ElementType type, long dest, long capacity, long source, long bytes);

    /** The source may be this PE's own block of {@code dest}. */
    void fcollect(ElementType type, long dest, long source, long bytes);

    /** Exchanges {@code count} elements with each PE. Strides are in elements. */
    void alltoall(ElementType type, long dest, long destStride, long source, long sourceStride, long count);

    void reduce(ReduceOp op, ElementType type, long dest, long source, long bytes);

    Request<?> startReduce(ReduceOp op, ElementType type, long dest, long source, long bytes);

    /** Reduces one long or double, given and returned as bits. */
    long reduce(ReduceOp op, ElementType type, long bits);

    void scan(ReduceOp op, ElementType type, long dest, long source, long bytes, boolean inclusive);

    /** Scans one long or double, given and returned as bits. */
    long scan(ReduceOp op, ElementType type, long bits, boolean inclusive);
}
