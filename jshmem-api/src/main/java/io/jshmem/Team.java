package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.ElementType;
import io.jshmem.spi.TeamCore;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An ordered set of PEs, numbered from 0, and its collectives.
 *
 * <p>Every member calls a collective, in the same order and with the same operator, root and lengths. A collective works
 * on whole arrays, so pass slices for parts. When it returns, this PE's {@code dest} is complete and its {@code source}
 * may be reused. No PE's {@code dest} is written before that PE has entered, so calls may follow each other on the same
 * arrays with nothing between. Only {@link #barrier} completes earlier puts.
 */
public final class Team {
    enum Origin {
        PREDEFINED,
        SPLIT,
        ACTIVE_SET
    }

    /**
     * The two teams of a {@linkplain #split2d(int) 2-D split}.
     *
     * @param xAxis this PE's row
     * @param yAxis this PE's column
     */
    public record Grid(Team xAxis, Team yAxis) {}

    final Shmem shmem;
    final TeamCore core;
    private final Origin origin;
    private final TeamConfig config;
    private final Set<Context> contexts = ConcurrentHashMap.newKeySet();
    private boolean destroyed;

    Team(Shmem shmem, TeamCore core, Origin origin, TeamConfig config) {
        this.shmem = shmem;
        this.core = core;
        this.origin = origin;
        this.config = requireNonNull(config);
    }

    /** Returns this PE's number in the team. */
    public int myPe() {
        return live().myPe();
    }

    /** Returns the number of members. */
    public int nPes() {
        return live().nPes();
    }

    /** Returns the configuration that the team was made with. */
    public TeamConfig config() {
        live();
        return config;
    }

    /** Returns the number in {@code other} of this team's {@code pe}, or -1 unless that PE is in both. */
    public int translatePe(int pe, Team other) {
        TeamCore target = other.live();
        return pe < 0 || pe >= nPes() ? -1 : target.teamPe(core.worldPe(pe));
    }

    /**
     * Makes the team of members {@code start + i * stride}, for {@code i} below {@code size}. Collective on this team.
     *
     * @return the new team; empty on PEs outside it
     * @throws IllegalArgumentException on every PE if a member lies outside this team or is named twice
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        return splitStrided(start, stride, size, TeamConfig.DEFAULT);
    }

    /** As {@link #splitStrided(int, int, int)}, with a configuration. */
    public Optional<Team> splitStrided(int start, int stride, int size, TeamConfig config) {
        int[] members = TeamShapes.strided(nPes(), start, stride, size);
        TeamCore child = core.split(TeamShapes.contains(members, myPe()) ? members : new int[0], start, stride, size);
        return child == null ? Optional.empty() : Optional.of(new Team(shmem, child, Origin.SPLIT, config));
    }

    /** Lays the members out in rows of {@code xrange}, and makes this PE's row and column. Collective on this team. */
    public Grid split2d(int xrange) {
        return split2d(xrange, TeamConfig.DEFAULT, TeamConfig.DEFAULT);
    }

    /** As {@link #split2d(int)}, with a configuration for each axis. */
    public Grid split2d(int xrange, TeamConfig xAxis, TeamConfig yAxis) {
        if (xrange < 1) {
            throw new IllegalArgumentException("xrange is " + xrange + ", but must be 1 or more");
        }
        Team row = child(TeamShapes.row(nPes(), xrange, myPe()), xAxis, xrange);
        try {
            return new Grid(row, child(TeamShapes.column(nPes(), xrange, myPe()), yAxis, xrange));
        } catch (HeapFullException e) {
            row.destroy();
            throw e;
        }
    }

    /** Makes a team of the members that pass the same color, ordered by key and then by number. Collective on this team. */
    public Team split(int color, int key) {
        long[] all = live().gather(color, key);
        return child(TeamShapes.colored(all, color), TeamConfig.DEFAULT, 0);
    }

    /** Makes a context whose PE numbers are relative to this team. Not collective. */
    public Context createContext(ContextOption... options) {
        Context context = new Context(this, live().createContext());
        contexts.add(context);
        return context;
    }

    /**
     * Closes this team's contexts and destroys it. Collective. An active set needs no destroy: what it uses is released
     * with its {@code pSync}.
     *
     * @throws IllegalStateException for the world and shared teams
     */
    public void destroy() {
        live();
        if (origin == Origin.PREDEFINED) {
            throw new IllegalStateException("the world and shared teams cannot be destroyed");
        }
        contexts.forEach(Context::close);
        if (origin == Origin.SPLIT) {
            core.destroy();
        }
        destroyed = true;
    }

    /** Waits until every member has called it. Local stores become visible; puts and atomics are not completed. */
    public void sync() {
        live().sync();
    }

    /** Quiets the default context, then {@linkplain #sync syncs}. */
    public void barrier() {
        shmem.quiet();
        sync();
    }

    /**
     * Copies the root's {@code source} into every member's {@code dest}, which is as long and may be the same array. On an
     * {@linkplain Shmem#activeSet active set} the root's own {@code dest} is not written, as in C.
     */
    public <A extends SymmetricArray<A, ?>> void broadcast(A dest, A source, int root) {
        worldPe(root);
        checkTwins(dest, source);
        core.broadcast(dest.offset, source.offset, source.byteSize(), root, origin != Origin.ACTIVE_SET);
    }

    /**
     * Joins the members' sources, whose lengths may differ, in team order at the start of every {@code dest}.
     *
     * @return the number of elements collected
     * @throws IllegalArgumentException on every PE if they do not fit
     */
    public <A extends SymmetricArray<A, ?>> long collect(A dest, A source) {
        checkApart(dest, source);
        return core.collect(dest.offset, dest.byteSize(), source.offset, source.byteSize()) >> dest.shift;
    }

    /** Joins the members' sources, all of one length, in team order at the start of every {@code dest}. */
    public <A extends SymmetricArray<A, ?>> void fcollect(A dest, A source) {
        checkApart(dest, source);
        if (dest.length / core.nPes() < source.length) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements, too few for " + core.nPes()
                    + " PEs with " + source.length + " each");
        }
        core.fcollect(dest.offset, source.offset, source.byteSize());
    }

    /** Sends block j of this PE's {@code source} to member j, where it becomes this PE's block of {@code dest}. */
    public <A extends SymmetricArray<A, ?>> void alltoall(A dest, A source) {
        checkApart(dest, source);
        if (dest.length != source.length || source.length % core.nPes() != 0) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements and source " + source.length
                    + "; both need one block of the same length for each of " + core.nPes() + " PEs");
        }
        core.alltoall(dest.offset, 1, source.offset, 1, 1 << dest.shift, source.length / core.nPes());
    }

    /** As {@link #alltoall}, for blocks of {@code count} elements that lie a stride apart, within and between blocks. */
    public <A extends SymmetricArray<A, ?>> void alltoalls(
            A dest, A source, long destStride, long sourceStride, long count) {
        checkApart(dest, source);
        if (count > source.length) {
            throw new IndexOutOfBoundsException(
                    "count " + count + " exceeds the " + source.length + " elements of source");
        }
        dest.range(0, SymmetricArray.span(destStride, 1, count < 0 ? count : count * core.nPes()));
        source.range(0, SymmetricArray.span(sourceStride, 1, count * core.nPes()));
        core.alltoall(dest.offset, destStride, source.offset, sourceStride, 1 << dest.shift, count);
    }

    /**
     * Combines the members' sources, element by element, into every {@code dest}, which is as long and may be the same
     * array. Every member gets the same floating-point bits, on every run with the same placement.
     */
    public <A extends SymmetricArray<A, ?>> void reduce(ReduceOp op, A dest, A source) {
        checkReduction(op, dest, source);
        core.reduce(op, dest.type, dest.offset, source.offset, source.byteSize());
    }

    /** Combines one value from each member, and returns the result to all. */
    public long reduce(ReduceOp op, long value) {
        checkOperator(op, ElementType.LONG, 1);
        return live().reduce(op, ElementType.LONG, value);
    }

    /** Combines one value from each member, and returns the result to all. */
    public double reduce(ReduceOp op, double value) {
        checkOperator(op, ElementType.DOUBLE, 1);
        return Double.longBitsToDouble(live().reduce(op, ElementType.DOUBLE, Double.doubleToRawLongBits(value)));
    }

    /** As {@link #reduce(ReduceOp, SymmetricArray, SymmetricArray)}, but member i gets the result of members 0 to i. */
    public <A extends SymmetricArray<A, ?>> void inclusiveScan(ReduceOp op, A dest, A source) {
        checkReduction(op, dest, source);
        core.scan(op, dest.type, dest.offset, source.offset, source.byteSize(), true);
    }

    /** As {@link #inclusiveScan}, without member i's own part. Member 0 gets the operator's identity: 0 for a sum. */
    public <A extends SymmetricArray<A, ?>> void exclusiveScan(ReduceOp op, A dest, A source) {
        checkReduction(op, dest, source);
        core.scan(op, dest.type, dest.offset, source.offset, source.byteSize(), false);
    }

    @Override
    public String toString() {
        return "team of " + core.nPes() + " PEs, with this one as " + core.myPe();
    }

    int worldPe(int pe) {
        if (pe < 0 || pe >= nPes()) {
            throw new IllegalArgumentException("PE " + pe + " is outside the team's 0.." + (core.nPes() - 1));
        }
        return core.worldPe(pe);
    }

    void forget(Context context) {
        contexts.remove(context);
    }

    private TeamCore live() {
        shmem.checkOpen();
        if (destroyed) {
            throw new IllegalStateException("the " + this + " was used after it was destroyed");
        }
        return core;
    }

    private Team child(int[] members, TeamConfig config, int argument) {
        return new Team(shmem, requireNonNull(core.split(members, argument)), Origin.SPLIT, config);
    }

    private void checkReduction(ReduceOp op, SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        checkTwins(dest, source);
        checkOperator(op, source.type, source.length);
    }

    private static void checkOperator(ReduceOp op, ElementType type, long length) {
        boolean defined = switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case AND, OR, XOR, UNSIGNED_MIN, UNSIGNED_MAX -> !type.isFloating();
            case COMPLEX_PROD -> type.isFloating();
        };
        if (!defined) {
            throw new IllegalArgumentException(op + " is not defined for " + type + " elements");
        }
        if (op == ReduceOp.COMPLEX_PROD && length % 2 != 0) {
            throw new IllegalArgumentException(op + " needs (real, imaginary) pairs, but the length is " + length);
        }
    }

    /** Checks two arrays that are equally long, and either the same or apart. */
    private void checkTwins(SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        live();
        if (dest.offsetIn(shmem) != source.offsetIn(shmem)) {
            checkApart(dest, source);
        }
        if (dest.length != source.length) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements and source " + source.length
                    + "; slice one so that they are equal");
        }
    }

    private void checkApart(SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        live();
        long start = Math.max(dest.offsetIn(shmem), source.offsetIn(shmem));
        if (start < Math.min(dest.offset + dest.byteSize(), source.offset + source.byteSize())) {
            throw new IllegalArgumentException("dest (" + dest + ") and source (" + source + ") overlap");
        }
    }
}
