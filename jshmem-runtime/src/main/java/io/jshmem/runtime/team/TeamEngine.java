package io.jshmem.runtime.team;

import static java.util.Objects.requireNonNull;

import io.jshmem.HeapFullException;
import io.jshmem.exchange.Request;
import io.jshmem.runtime.aggregate.AggregatorEngine;
import io.jshmem.runtime.aggregate.RpcEngine;
import io.jshmem.runtime.collective.CollectiveGroup;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.HierarchicalCollectives;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.message.MessageEngine;
import io.jshmem.runtime.message.TeamMessenger;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import io.jshmem.spi.AggregatorCore;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.MessengerCore;
import io.jshmem.spi.RpcCore;
import io.jshmem.spi.SymmetricCore;
import io.jshmem.spi.TeamCore;
import io.jshmem.spi.ValueCore;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One team on this PE: its parts, and their lifetime. Each member places the team's area where it likes and tells the
 * others, so teams need no agreement on free space, and there is no limit on their number but memory.
 */
public final class TeamEngine implements TeamCore {
    private static final long STAGING_BYTES = 1 << 20;

    final TeamRegistry teams;
    final TeamTopology placement;
    final CallHistory journal;
    final CollectiveWorkspace work;
    final CollectiveGuard gate;

    /** The collectives' own context, which no program's quiet or session touches. */
    final ContextCore core;

    private final PeerTable peers;
    private final int[] members;
    private final long area;
    private final long[] areas;
    private final SymmetricCollectives symmetric;
    private final ValueCollectives values;
    private final AggregatorRegistry aggregators;

    /** These two are made at their first use. */
    private volatile @Nullable NonblockingCollectives errands;

    private @Nullable MessageEngine post;
    private volatile boolean closing;

    /** Takes this PE's area for a team of the given world PEs. The team works once it is {@linkplain #connect connected}. */
    TeamEngine(TeamRegistry teams, int[] members) {
        this.teams = teams;
        this.peers = teams.peers;
        this.members = members;
        this.placement = new TeamTopology(peers, members);
        this.area = peers.system().allocate(placement.areaBytes(), CollectiveGroup.LINE);
        this.areas = new long[members.length];
        Arrays.fill(areas, TeamTopology.UNKNOWN);
        this.core = peers.createContext(members);
        this.journal = new CallHistory(peers, placement, core, area);
        this.work = new CollectiveWorkspace(peers, journal);
        this.gate = new CollectiveGuard(peers, this, journal, work, teams.observers);
        this.symmetric = new SymmetricCollectives(this);
        this.values = new ValueCollectives(this);
        this.aggregators = new AggregatorRegistry(teams, this);
        teams.live.add(this);
    }

    /** Asks {@code areaOf} only about the members that this PE talks to. */
    HierarchicalCollectives meet(long name, IntToLongFunction areaOf) {
        journal.open(name, this::areaOf);
        return new HierarchicalCollectives(work, core, placement, member -> areas[member] = areaOf.applyAsLong(member));
    }

    void connect(long name, IntToLongFunction areaOf) {
        gate.open(meet(name, areaOf));
    }

    long area() {
        return area;
    }

    /** Returns the area of a member that this PE talks to. */
    long areaOf(int member) {
        return areas[member];
    }

    @Override
    public int myPe() {
        return placement.rank;
    }

    @Override
    public int nPes() {
        return members.length;
    }

    @Override
    public int worldPe(int pe) {
        return members[pe];
    }

    @Override
    public int teamPe(int worldPe) {
        return placement.rankOf(worldPe);
    }

    @Override
    public ContextCore createContext() {
        return createContext(true);
    }

    private ContextCore createContext(boolean ofProgram) {
        ContextCore context = peers.createContext(members);
        for (CallObserver observer : teams.observers) {
            context = observer.wrap(this, context, ofProgram);
        }
        return context;
    }

    @Override
    public void sync() {
        sync(Routine.BARRIER);
    }

    void sync(Routine kind) {
        try (Scope scope = gate.enter(kind.plain(), 0, CollectiveWorkspace.Handlers.ALWAYS)) {
            scope.levels().sync();
        }
    }

    @Override
    public Request<?> startBarrier(ContextCore quieted) {
        return errands().start(Routine.BARRIER.plain(), 0, InFlightOperands.Operands.none(), levels -> {
            quieted.quiet();
            teams.observers.forEach(CallObserver::beforeBackgroundSync);
            levels.sync();
        });
    }

    @Override
    public SymmetricCore symmetric() {
        return symmetric;
    }

    @Override
    public ValueCore values() {
        return values;
    }

    @Override
    public AggregatorCore aggregateWords(int words, AggregatorCore.WordHandler handler) {
        return aggregators.create(
                words == 1 ? "longs" : "pairs of longs",
                false,
                setup -> AggregatorEngine.ofWords(setup, words, handler));
    }

    @Override
    public AggregatorCore aggregateBytes(String format, AggregatorCore.ByteHandler handler) {
        return aggregators.create(
                "items of " + format, false, setup -> AggregatorEngine.ofBytes(setup, handler, false));
    }

    @Override
    public <Q, R> RpcCore<Q, R> remoteCalls(
            Marshal<Q> requests, Marshal<R> replies, Function<Q, R> function, RpcCore.Failures failures) {
        RpcEngine<Q, R> calls = new RpcEngine<>(peers, myPe(), requests, replies, function, failures);
        aggregators
                .create("calls from " + requests.format() + " to " + replies.format(), true, calls::open)
                .start();
        return calls;
    }

    @Override
    public MessengerCore createMessenger(long stagingBytes) {
        try (Scope scope = gate.enter(Routine.CREATE_MESSENGER.plain(), stagingBytes)) {
            int[] everyone = IntStream.range(0, members.length).toArray();
            TeamEngine own = requireNonNull(TeamMemoryAllocator.split(this, scope.levels(), everyone));
            try {
                return TeamMessenger.of(own.openPost(scope.levels(), stagingBytes, true), own);
            } catch (HeapFullException e) {
                own.release();
                throw e;
            }
        }
    }

    @Override
    public long[] gatherForSplit(long first, long second) {
        try (Scope scope = gate.enter(Routine.SPLIT.plain(), 0)) {
            return scope.levels().words.gatherAll(first, second);
        }
    }

    @Override
    public @Nullable TeamCore split(int[] chosen, int... arguments) {
        try (Scope scope = gate.enter(Routine.SPLIT.plain(), 0)) {
            return TeamMemoryAllocator.split(this, scope.levels(), chosen, arguments);
        }
    }

    @Override
    public void destroy() {
        aggregators.closeAll();
        finishErrands();
        try (Scope scope = gate.enter(Routine.DESTROY.plain(), 0)) {
            if (post != null) {
                post.dropExcess();
                work.await(post::settle);
                post.quiet();
                scope.levels().sync();
                post.empty();
                post.release();
            }
            // Credits may still be on their way to areas that are about to be reused.
            core.quiet();
            scope.levels().syncForLeaving();
            release();
        }
    }

    @Override
    public void close() {
        aggregators.closeAll();
        closing = true;
        if (peers.job().isRunning()) {
            errands().add(new CollectiveCall(Routine.DESTROY.plain(), 0), this::destroy);
        }
    }

    NonblockingCollectives errands() {
        NonblockingCollectives started = errands;
        return started != null ? started : firstErrands();
    }

    private synchronized NonblockingCollectives firstErrands() {
        NonblockingCollectives started = errands != null ? errands : new NonblockingCollectives(teams, this);
        errands = started;
        return started;
    }

    /** Returns the team's post, inside a collective in which every member asks for it. */
    MessageEngine post(HierarchicalCollectives levels) {
        return post != null ? post : openPost(levels, STAGING_BYTES, false);
    }

    /** {@code levels} may be those of another team with the same members. */
    private MessageEngine openPost(HierarchicalCollectives levels, long stagingBytes, boolean ofMessenger) {
        long[] postAreas = TeamMemoryAllocator.allocateOnAll(
                work, levels, members, MessageEngine.areaBytes(members.length, stagingBytes));
        post = new MessageEngine(peers, this, () -> createContext(false), postAreas, stagingBytes);
        if (ofMessenger) {
            teams.messengers.add(post);
        }
        return post;
    }

    /** Tells whether this is an active set that a collective in the background has yet to set up. */
    boolean isConnecting() {
        NonblockingCollectives started = errands;
        return started != null && !started.isIdle() && !gate.isConnected();
    }

    void closeAggregators() {
        aggregators.closeAll();
    }

    boolean noteFinalize() {
        return !closing && gate.noteFinalize();
    }

    /** Completes all that this PE writes for the team, ahead of a barrier of a larger team after which it is released. */
    void quiet() {
        aggregators.closeAll();
        finishErrands();
        if (post != null) {
            work.await(post::settle);
            post.quiet();
        }
        core.quiet();
    }

    /**
     * Ends a team that has been {@linkplain #quiet quiet} and then passed a larger team's barrier, and tells whether that is
     * all. A post may have sent credits during the barrier, so its memory must last until after the next one.
     */
    boolean retire() {
        gate.close();
        if (post != null) {
            post.release();
        }
        return post == null;
    }

    void release() {
        gate.close();
        journal.close();
        teams.live.remove(this);
        if (post != null) {
            teams.messengers.remove(post);
            post.release();
        }
        core.close();
        NonblockingCollectives started = errands;
        if (started != null) {
            started.release();
        }
        work.release();
        peers.system().free(area, placement.areaBytes());
    }

    private void finishErrands() {
        NonblockingCollectives started = errands;
        if (started != null) {
            started.finish();
        }
    }
}
