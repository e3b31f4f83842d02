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
import java.util.function.BiFunction;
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
    final TeamTopology topology;
    final CallHistory history;
    final CollectiveWorkspace work;
    final CollectiveGuard guard;

    /** The collectives' own context, which no program's quiet or session touches. */
    final ContextCore core;

    private final PeerTable peers;
    private final int[] members;
    private final long area;
    private final long[] areas;
    private final SymmetricCollectives symmetric;
    private final ValueCollectives values;
    private final AggregatorCollectives aggregators;

    /** These two are made at their first use. */
    private volatile @Nullable NonblockingCollectives nonblocking;

    private @Nullable MessageEngine messages;
    private volatile boolean closing;

    /** Takes this PE's area for a team of the given world PEs. The team works once it is {@linkplain #connect connected}. */
    TeamEngine(TeamRegistry teams, int[] members) {
        this.teams = teams;
        this.peers = teams.peers;
        this.members = members;
        this.topology = new TeamTopology(peers, members);
        this.area = peers.system.allocate(topology.areaBytes(), CollectiveGroup.LINE);
        this.areas = new long[members.length];
        Arrays.fill(areas, TeamTopology.UNKNOWN);
        this.core = peers.createContext(members);
        this.history = new CallHistory(peers, topology, core, area);
        this.work = new CollectiveWorkspace(peers, history);
        this.guard = new CollectiveGuard(peers, this, history, work, teams.observers);
        this.symmetric = new SymmetricCollectives(this);
        this.values = new ValueCollectives(this);
        this.aggregators = new AggregatorCollectives(teams, this);
        teams.live.add(this);
    }

    /** Asks {@code areaOf} only about the members that this PE talks to. */
    HierarchicalCollectives createAlgorithms(long teamId, IntToLongFunction areaOf) {
        history.open(teamId, this::areaOf);
        return new HierarchicalCollectives(work, core, topology, member -> areas[member] = areaOf.applyAsLong(member));
    }

    void connect(long teamId, IntToLongFunction areaOf) {
        guard.open(createAlgorithms(teamId, areaOf));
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
        return topology.rank;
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
        return topology.rankOf(worldPe);
    }

    @Override
    public ContextCore createContext() {
        return createContext(true);
    }

    private ContextCore createContext(boolean forProgram) {
        ContextCore context = peers.createContext(members, forProgram);
        for (CallObserver observer : teams.observers) {
            context = observer.wrap(this, context, forProgram);
        }
        return context;
    }

    @Override
    public void sync() {
        sync(Routine.BARRIER);
    }

    void sync(Routine kind) {
        try (Scope scope = guard.enter(kind.plain(), 0, CollectiveWorkspace.Handlers.ALWAYS)) {
            scope.algorithms().sync();
        }
    }

    @Override
    public Request<?> startBarrier(ContextCore quieted) {
        return nonblocking().start(Routine.BARRIER.plain(), 0, InFlightOperands.Operands.none(), algorithms -> {
            quieted.quiet();
            teams.observers.forEach(CallObserver::beforeNonblockingSync);
            algorithms.sync();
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
    public AggregatorCore aggregateWords(String format, int words, AggregatorCore.WordHandler handler) {
        return aggregators.create(format, false, setup -> AggregatorEngine.ofWords(setup, words, handler));
    }

    @Override
    public AggregatorCore aggregateBytes(String format, AggregatorCore.ByteHandler handler) {
        return aggregators.create(
                "items of " + format, false, setup -> AggregatorEngine.ofBytes(setup, handler, false));
    }

    @Override
    public <Q, R> RpcCore<Q, R> remoteCalls(
            Marshal<Q> requests,
            Marshal<R> replies,
            Function<Q, R> function,
            BiFunction<Integer, String, RuntimeException> failures) {
        RpcEngine<Q, R> calls = new RpcEngine<>(peers, nPes(), requests, replies, function, failures);
        aggregators.create("calls from " + requests.format() + " to " + replies.format(), true, calls::open);
        return calls;
    }

    @Override
    public MessengerCore createMessenger(long stagingBytes) {
        try (Scope scope = guard.enter(Routine.CREATE_MESSENGER.plain(), stagingBytes)) {
            int[] everyone = IntStream.range(0, members.length).toArray();
            TeamEngine own = requireNonNull(TeamSplitter.split(this, scope.algorithms(), everyone));
            try {
                return TeamMessenger.of(own.openMessages(scope.algorithms(), stagingBytes, true), own);
            } catch (HeapFullException e) {
                own.release();
                throw e;
            }
        }
    }

    @Override
    public long[] gatherForSplit(long first, long second) {
        try (Scope scope = guard.enter(Routine.SPLIT.plain(), 0)) {
            return scope.algorithms().metadata.gatherAll(first, second);
        }
    }

    @Override
    public @Nullable TeamCore split(int[] chosen, int... arguments) {
        try (Scope scope = guard.enter(Routine.SPLIT.plain(), 0)) {
            return TeamSplitter.split(this, scope.algorithms(), chosen, arguments);
        }
    }

    @Override
    public void destroy() {
        aggregators.closeAll();
        finishNonblocking();
        try (Scope scope = guard.enter(Routine.DESTROY.plain(), 0)) {
            if (messages != null) {
                messages.dropExcess();
                work.await(messages::settle);
                messages.quiet();
                scope.algorithms().sync();
                messages.empty();
                messages.release();
            }
            // Credits may still be on their way to areas that are about to be reused.
            core.quiet();
            scope.algorithms().syncForLeaving();
            release();
        }
    }

    @Override
    public void close() {
        aggregators.closeAll();
        closing = true;
        if (peers.job.isRunning()) {
            nonblocking().add(new CollectiveCall(Routine.DESTROY.plain(), 0), this::destroy);
        }
    }

    NonblockingCollectives nonblocking() {
        NonblockingCollectives started = nonblocking;
        return started != null ? started : createNonblocking();
    }

    private synchronized NonblockingCollectives createNonblocking() {
        NonblockingCollectives started = nonblocking != null ? nonblocking : new NonblockingCollectives(teams, this);
        nonblocking = started;
        return started;
    }

    /** Returns the team's message engine. The first call creates it, so all members must call it in the same collective. */
    MessageEngine messages(HierarchicalCollectives algorithms) {
        return messages != null ? messages : openMessages(algorithms, STAGING_BYTES, false);
    }

    /** {@code algorithms} may be those of another team with the same members. */
    private MessageEngine openMessages(HierarchicalCollectives algorithms, long stagingBytes, boolean ofMessenger) {
        long[] messageAreas = TeamSplitter.allocateOnAll(
                work, algorithms, members, MessageEngine.areaBytes(members.length, stagingBytes));
        messages = new MessageEngine(peers, this, () -> createContext(false), messageAreas, stagingBytes);
        if (ofMessenger) {
            teams.messengers.add(messages);
        }
        return messages;
    }

    /** Tells whether this is an active set that a nonblocking collective has yet to set up. */
    boolean isConnecting() {
        NonblockingCollectives started = nonblocking;
        return started != null && !started.isIdle() && !guard.isConnected();
    }

    void closeAggregators() {
        aggregators.closeAll();
    }

    boolean recordFinalize() {
        return !closing && guard.recordFinalize();
    }

    /** Completes all that this PE writes for the team, ahead of a barrier of a larger team after which it is released. */
    void quiet() {
        aggregators.closeAll();
        finishNonblocking();
        if (messages != null) {
            work.await(messages::settle);
            messages.quiet();
        }
        core.quiet();
    }

    /**
     * Ends a team that has been {@linkplain #quiet quiet} and then passed a larger team's barrier, and tells whether its
     * memory can be released now. A message engine may have sent credits during the barrier, so its memory must last until
     * after the next one.
     */
    boolean retire() {
        guard.markDestroyed();
        if (messages != null) {
            messages.release();
        }
        return messages == null;
    }

    void release() {
        guard.markDestroyed();
        history.close();
        teams.live.remove(this);
        if (messages != null) {
            teams.messengers.remove(messages);
            messages.release();
        }
        core.close();
        NonblockingCollectives started = nonblocking;
        if (started != null) {
            started.release();
        }
        work.release();
        peers.system.free(area, topology.areaBytes());
    }

    private void finishNonblocking() {
        NonblockingCollectives started = nonblocking;
        if (started != null) {
            started.finish();
        }
    }
}
