package io.jshmem;

import static io.jshmem.spi.MappedRequest.returning;
import static java.util.Objects.requireNonNull;

import io.jshmem.spi.Operators;
import io.jshmem.spi.SymmetricCore;
import io.jshmem.spi.TeamCore;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of PEs, numbered from 0, and its collectives.
 *
 * <p>Every member calls a collective, in the same order and with the same operator, root and lengths. A collective
 * works on whole arrays, so pass slices for parts. When it returns, this PE's {@code dest} is complete and its
 * {@code source} may be reused. No PE's {@code dest} is written before that PE has entered, so calls may follow each
 * other on the same arrays without synchronization between them. Only {@link #barrier} completes earlier puts. If
 * members make different calls, the job is aborted with a message that names both calls.
 *
 * <p>Collectives on Java arrays and on values need no symmetric memory, and their data may be larger than the heap.
 * Values are encoded by a {@link Codec}, and each member gets copies, even of its own value. If a member cannot encode
 * its value, or the members' lengths, roots or codecs differ, all of them throw, and the team remains usable.
 *
 * <p>A {@code start} method counts as a collective in that order, but does not block. The collective continues in a
 * background thread, whatever the member does meanwhile. Any number may be in flight, be awaited in any order, and have
 * blocking collectives between them. A later collective whose arrays conflict with theirs first waits for them. Only
 * one thread of a PE may be in a collective of a team at a time.
 */
public final class Team extends CodecCollectives implements AutoCloseable {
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
    private final SymmetricCore symmetric;
    private final Origin origin;
    private final TeamConfig config;
    private final Set<Context> contexts = ConcurrentHashMap.newKeySet();
    private volatile boolean destroyed;

    Team(Shmem shmem, TeamCore core, Origin origin, TeamConfig config) {
        this.shmem = shmem;
        this.core = core;
        this.symmetric = core.symmetric();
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
     * Creates the team of members {@code start + i * stride}, for {@code i} below {@code size}. Collective on this
     * team.
     *
     * @return the new team; empty on PEs outside it
     * @throws IllegalArgumentException on every PE if a member lies outside this team or is named twice
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        return splitStrided(start, stride, size, TeamConfig.DEFAULT);
    }

    /** As {@link #splitStrided(int, int, int)}, with a configuration. */
    public Optional<Team> splitStrided(int start, int stride, int size, TeamConfig config) {
        int[] members = TeamMembership.strided(nPes(), start, stride, size);
        TeamCore child =
                core.split(TeamMembership.contains(members, myPe()) ? members : new int[0], start, stride, size);
        return child == null ? Optional.empty() : Optional.of(new Team(shmem, child, Origin.SPLIT, config));
    }

    /**
     * Lays the members out in rows of {@code xrange}, and creates this PE's row and column. Collective on this team.
     */
    public Grid split2d(int xrange) {
        return split2d(xrange, TeamConfig.DEFAULT, TeamConfig.DEFAULT);
    }

    /** As {@link #split2d(int)}, with a configuration for each axis. */
    public Grid split2d(int xrange, TeamConfig xAxis, TeamConfig yAxis) {
        if (xrange < 1) {
            throw new IllegalArgumentException("xrange is " + xrange + ", but must be 1 or more");
        }
        Team row = child(TeamMembership.row(nPes(), xrange, myPe()), xAxis, xrange);
        try {
            return new Grid(row, child(TeamMembership.column(nPes(), xrange, myPe()), yAxis, xrange));
        } catch (HeapFullException e) {
            row.destroy();
            throw e;
        }
    }

    /**
     * Creates a team of the members that pass the same color, ordered by key and then by number. Collective on this
     * team.
     */
    public Team split(int color, int key) {
        long[] all = live().gatherForSplit(color, key);
        return child(TeamMembership.colored(all, color), TeamConfig.DEFAULT, 0);
    }

    /** Creates a context whose PE numbers are relative to this team. Not collective. */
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

    /**
     * As {@link #destroy}, but does not block: the team's memory is freed once every member has closed or destroyed it.
     * It does nothing on the world and shared teams, or if the team is already closed.
     */
    @Override
    public void close() {
        if (destroyed || origin == Origin.PREDEFINED || !shmem.isOpen()) {
            return;
        }
        destroyed = true;
        contexts.forEach(Context::close);
        if (origin == Origin.SPLIT) {
            core.close();
        }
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

    /** Starts a {@link #barrier}. When it is complete, so are the puts that any member made before starting it. */
    @SuppressWarnings("NullAway") // Void has no other value.
    public Pending<@Nullable Void> startBarrier() {
        return returning(live().startBarrier(shmem.defaultContext().core), null);
    }

    /**
     * Copies the root's {@code source} into every member's {@code dest}, which must have the same length and may be the
     * same array. On an {@linkplain Shmem#activeSet active set} the root's own {@code dest} is not written, as in C.
     */
    public <A extends SymmetricArray<A, ?>> void broadcast(A dest, A source, int root) {
        long from = checkBroadcast(dest, source, root);
        symmetric.broadcast(dest.type, dest.offset, from, source.byteSize(), root, origin != Origin.ACTIVE_SET);
    }

    /** Starts a {@link #broadcast(SymmetricArray, SymmetricArray, int)}, whose result is {@code dest}. */
    public <A extends SymmetricArray<A, ?>> Pending<A> startBroadcast(A dest, A source, int root) {
        long from = checkBroadcast(dest, source, root);
        return returning(
                symmetric.startBroadcast(
                        dest.type, dest.offset, from, source.byteSize(), root, origin != Origin.ACTIVE_SET),
                dest);
    }

    /** Starts a broadcast in place, whose result is {@code array}. */
    public <A extends SymmetricArray<A, ?>> Pending<A> startBroadcast(A array, int root) {
        return startBroadcast(array, array, root);
    }

    /**
     * Concatenates the members' sources, whose lengths may differ, in team order at the start of every {@code dest}.
     *
     * @return the number of elements collected
     * @throws IllegalArgumentException on every PE if they do not fit
     */
    public <A extends SymmetricArray<A, ?>> long collect(A dest, A source) {
        checkDisjoint(dest, source);
        return symmetric.collect(dest.type, dest.offset, dest.byteSize(), source.asSource(), source.byteSize())
                >> dest.shift;
    }

    /**
     * Concatenates the members' sources, all of one length, in team order at the start of every {@code dest}. A source
     * either does not overlap {@code dest}, or is the member's own block of a {@code dest} that has exactly one for
     * each member.
     */
    public <A extends SymmetricArray<A, ?>> void fcollect(A dest, A source) {
        if (dest.length != nPes() * source.length
                || source.offsetIn(shmem) != dest.offsetIn(shmem) + myPe() * source.byteSize()) {
            checkDisjoint(dest, source);
        }
        if (dest.length / core.nPes() < source.length) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements, too few for " + core.nPes()
                    + " PEs with " + source.length + " each");
        }
        symmetric.fcollect(dest.type, dest.offset, source.asSource(), source.byteSize());
    }

    /** An fcollect in place: the array has a block for each member, and each gets all the others' own blocks. */
    public <A extends SymmetricArray<A, ?>> void fcollect(A array) {
        long block = array.length / nPes();
        if (block * nPes() != array.length) {
            throw new IllegalArgumentException("the array has " + array.length
                    + " elements, but needs one block of the same length for each of " + nPes() + " PEs");
        }
        fcollect(array, array.slice(myPe() * block, block));
    }

    /** Sends block j of this PE's {@code source} to member j, where it becomes this PE's block of {@code dest}. */
    public <A extends SymmetricArray<A, ?>> void alltoall(A dest, A source) {
        checkDisjoint(dest, source);
        if (dest.length != source.length || source.length % core.nPes() != 0) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements and source " + source.length
                    + "; both need one block of the same length for each of " + core.nPes() + " PEs");
        }
        symmetric.alltoall(dest.type, dest.offset, 1, source.asSource(), 1, source.length / core.nPes());
    }

    /** As {@link #alltoall(SymmetricArray, SymmetricArray)}, for blocks of {@code count} elements that lie a stride apart, within and between blocks. The two may interleave in one array if they share no element. */
    public <A extends SymmetricArray<A, ?>> void alltoalls(
            A dest, A source, long destStride, long sourceStride, long count) {
        live();
        if (count > source.length) {
            throw new IndexOutOfBoundsException(
                    "count " + count + " exceeds the " + source.length + " elements of source");
        }
        dest.range(0, TransferChecks.span(destStride, 1, count < 0 ? count : count * core.nPes()));
        source.range(0, TransferChecks.span(sourceStride, 1, count * core.nPes()));
        long gap = (dest.offsetIn(shmem) - source.offsetIn(shmem)) >> dest.shift;
        if (TeamMembership.stridesOverlap(gap, destStride, sourceStride, count * core.nPes())) {
            throw new IllegalArgumentException("dest (" + dest + ") and source (" + source
                    + ") overlap in an element, at strides " + destStride + " and " + sourceStride);
        }
        symmetric.alltoall(dest.type, dest.offset, destStride, source.offset, sourceStride, count);
    }

    /**
     * Combines the members' sources, element by element, into every {@code dest}, which must have the same length and
     * may be the same array. Every member gets the same floating-point bits, on every run with the same placement.
     */
    public <A extends SymmetricArray<A, ?>> void reduce(ReduceOp op, A dest, A source) {
        symmetric.reduce(
                checkReduction(op, dest, source), dest.type, dest.offset, source.asSource(), source.byteSize());
    }

    /** Starts a {@link #reduce(ReduceOp, SymmetricArray, SymmetricArray)}, whose result is {@code dest}. */
    public <A extends SymmetricArray<A, ?>> Pending<A> startReduce(ReduceOp op, A dest, A source) {
        return returning(
                symmetric.startReduce(
                        checkReduction(op, dest, source), dest.type, dest.offset, source.asSource(), source.byteSize()),
                dest);
    }

    /** Starts a reduction in place, whose result is {@code array}. */
    public <A extends SymmetricArray<A, ?>> Pending<A> startReduce(ReduceOp op, A array) {
        return startReduce(op, array, array);
    }

    /** Combines one value from each member, and returns the result to all. */
    public long reduce(ReduceOp op, long value) {
        return symmetric.reduce(checkScalar(op, ElementType.LONG), ElementType.LONG, value);
    }

    /** Combines one value from each member, and returns the result to all. */
    public double reduce(ReduceOp op, double value) {
        return Double.longBitsToDouble(symmetric.reduce(
                checkScalar(op, ElementType.DOUBLE), ElementType.DOUBLE, Double.doubleToRawLongBits(value)));
    }

    /** As {@link #reduce(ReduceOp, long)} of the widened value, for languages such as Kotlin that do not widen an int. */
    public long reduce(ReduceOp op, int value) {
        return reduce(op, (long) value);
    }

    /** As {@link #reduce(ReduceOp, double)} of the widened value, for languages such as Kotlin that do not widen a float. */
    public double reduce(ReduceOp op, float value) {
        return reduce(op, (double) value);
    }

    /** As {@link #reduce(ReduceOp, SymmetricArray, SymmetricArray)}, but member i gets the result of members 0 to i. */
    public <A extends SymmetricArray<A, ?>> void inclusiveScan(ReduceOp op, A dest, A source) {
        symmetric.scan(
                checkReduction(op, dest, source), dest.type, dest.offset, source.asSource(), source.byteSize(), true);
    }

    /** As {@link #inclusiveScan(ReduceOp, SymmetricArray, SymmetricArray)}, without member i's own part. Member 0 gets the operator's identity: 0 for a sum. */
    public <A extends SymmetricArray<A, ?>> void exclusiveScan(ReduceOp op, A dest, A source) {
        symmetric.scan(
                checkReduction(op, dest, source), dest.type, dest.offset, source.asSource(), source.byteSize(), false);
    }

    /** Combines one value from each member up to this one. */
    public long inclusiveScan(ReduceOp op, long value) {
        return symmetric.scan(checkScalar(op, ElementType.LONG), ElementType.LONG, value, true);
    }

    /** Combines one value from each member up to this one. */
    public double inclusiveScan(ReduceOp op, double value) {
        return scan(op, value, true);
    }

    /** As {@link #inclusiveScan(ReduceOp, long)} of the widened value, for languages such as Kotlin that do not widen an int. */
    public long inclusiveScan(ReduceOp op, int value) {
        return inclusiveScan(op, (long) value);
    }

    /** As {@link #inclusiveScan(ReduceOp, double)} of the widened value, for languages such as Kotlin that do not widen a float. */
    public double inclusiveScan(ReduceOp op, float value) {
        return inclusiveScan(op, (double) value);
    }

    /** Combines one value from each member before this one. Member 0 gets the operator's identity: 0 for a sum. */
    public long exclusiveScan(ReduceOp op, long value) {
        return symmetric.scan(checkScalar(op, ElementType.LONG), ElementType.LONG, value, false);
    }

    /** Combines one value from each member before this one. Member 0 gets the operator's identity: 0 for a sum. */
    public double exclusiveScan(ReduceOp op, double value) {
        return scan(op, value, false);
    }

    /** As {@link #exclusiveScan(ReduceOp, long)} of the widened value, for languages such as Kotlin that do not widen an int. */
    public long exclusiveScan(ReduceOp op, int value) {
        return exclusiveScan(op, (long) value);
    }

    /** As {@link #exclusiveScan(ReduceOp, double)} of the widened value, for languages such as Kotlin that do not widen a float. */
    public double exclusiveScan(ReduceOp op, float value) {
        return exclusiveScan(op, (double) value);
    }

    @Override
    public String toString() {
        return "team of " + core.nPes() + " PEs, with this one as " + core.myPe();
    }

    @Override
    int worldPe(int pe) {
        if (pe < 0 || pe >= nPes()) {
            throw new IllegalArgumentException("PE " + pe + " is outside the team's 0.." + (core.nPes() - 1));
        }
        return core.worldPe(pe);
    }

    void forget(Context context) {
        contexts.remove(context);
    }

    @Override
    TeamCore live() {
        shmem.checkOpen();
        if (destroyed) {
            throw new IllegalStateException("the " + this + " was used after it was destroyed");
        }
        return core;
    }

    private ReduceOp checkScalar(ReduceOp op, ElementType type) {
        ReduceOp operator = Operators.check(op, type, 1);
        live();
        return operator;
    }

    private double scan(ReduceOp op, double value, boolean inclusive) {
        return Double.longBitsToDouble(symmetric.scan(
                checkScalar(op, ElementType.DOUBLE), ElementType.DOUBLE, Double.doubleToRawLongBits(value), inclusive));
    }

    private Team child(int[] members, TeamConfig config, int argument) {
        return new Team(shmem, requireNonNull(core.split(members, argument)), Origin.SPLIT, config);
    }

    /** Returns the heap offset of the source, which only the root reads. */
    private long checkBroadcast(SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source, int root) {
        worldPe(root);
        checkSameOrDisjoint(dest, source);
        return root == core.myPe() ? source.asSource() : source.offset;
    }

    private ReduceOp checkReduction(ReduceOp op, SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        checkSameOrDisjoint(dest, source);
        return Operators.check(op, source.type, source.length);
    }

    /** Checks that two arrays have the same length, and are either identical or disjoint. */
    private void checkSameOrDisjoint(SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        live();
        if (dest.offsetIn(shmem) != source.offsetIn(shmem)) {
            checkDisjoint(dest, source);
        }
        if (dest.length != source.length) {
            throw new IllegalArgumentException("dest has " + dest.length + " elements and source " + source.length
                    + "; slice one so that they are equal");
        }
    }

    private void checkDisjoint(SymmetricArray<?, ?> dest, SymmetricArray<?, ?> source) {
        live();
        long start = Math.max(dest.offsetIn(shmem), source.offsetIn(shmem));
        if (start < Math.min(dest.offset + dest.byteSize(), source.offset + source.byteSize())) {
            throw new IllegalArgumentException("dest (" + dest + ") and source (" + source + ") overlap");
        }
    }
}
