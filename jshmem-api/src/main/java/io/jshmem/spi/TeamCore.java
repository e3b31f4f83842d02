package io.jshmem.spi;

import io.jshmem.ReduceOp;
import org.jspecify.annotations.Nullable;

/** A team's collectives on heap offsets. The caller has checked ranges and overlaps. Sizes are in bytes. */
public interface TeamCore {
    /** What {@link #agree} returns in place of a member. */
    int NOBODY = -1;

    int DIFFERENT = -2;

    int myPe();

    int nPes();

    int worldPe(int pe);

    /** Returns a world PE's number in this team, or -1. */
    int teamPe(int worldPe);

    ContextCore createContext();

    void sync();

    void broadcast(long dest, long source, long bytes, int root, boolean writeRoot);

    /** Returns the bytes collected; throws on every PE if they exceed any PE's capacity. */
    long collect(long dest, long capacity, long source, long bytes);

    void fcollect(long dest, long source, long bytes);

    /** Exchanges {@code count} elements of {@code width} bytes with each PE. Strides are in elements. */
    void alltoall(long dest, long destStride, long source, long sourceStride, int width, long count);

    void reduce(ReduceOp op, ElementType type, long dest, long source, long bytes);

    /** Reduces one long or double, given and returned as bits. */
    long reduce(ReduceOp op, ElementType type, long bits);

    void scan(ReduceOp op, ElementType type, long dest, long source, long bytes, boolean inclusive);

    /**
     * Compares two words among the members, in messages of fixed size. Returns {@link #DIFFERENT} unless all gave the same
     * ones, and otherwise the last member that raised its flag, or {@link #NOBODY}. It is also a sync.
     */
    int agree(long first, long second, boolean flag);

    /** Returns two words from every member, in member order. */
    long[] gather(long first, long second);

    /**
     * Makes teams from this one. Each PE names the members of the team that it joins, by their numbers here, or none.
     *
     * @param arguments up to three numbers that must be equal on every PE
     */
    @Nullable
    TeamCore split(int[] members, int... arguments);

    void destroy();
}
