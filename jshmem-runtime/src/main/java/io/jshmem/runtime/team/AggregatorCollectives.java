package io.jshmem.runtime.team;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.runtime.aggregate.AggregatorEngine;
import io.jshmem.runtime.aggregate.TwoHopRouting;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The collective operations on a team's aggregators: creating them, and detecting that all their items are handled. */
final class AggregatorCollectives implements AggregatorEngine.Owner {
    private final TeamRegistry teams;
    private final TeamEngine team;
    private final Set<AggregatorEngine> open = ConcurrentHashMap.newKeySet();
    private int made;

    AggregatorCollectives(TeamRegistry teams, TeamEngine team) {
        this.teams = teams;
        this.team = team;
    }

    /** Makes an aggregator on every member. {@code what} says what it carries, and must be equal on all. */
    AggregatorEngine create(String what, boolean direct, Function<AggregatorEngine.Setup, AggregatorEngine> factory) {
        long signature = Routine.CREATE_AGGREGATOR.plain();
        try (Scope scope = team.guard.enter(signature, 0)) {
            TeamTopology topology = team.topology;
            TwoHopRouting routing = new TwoHopRouting(
                    topology.rank, topology.hosts, topology.localRanks, topology.localMembers, direct);
            // It listens before any member can push.
            AggregatorEngine aggregator = factory.apply(new AggregatorEngine.Setup(
                    teams.peers, team, team.messages(scope.algorithms()), routing, this, ++made, teams.aggregateBytes));
            open.add(aggregator);
            try {
                ArgumentAgreement.require(
                        scope.algorithms(),
                        signature,
                        ArgumentAgreement.fingerprint(what),
                        null,
                        () -> "create for " + what);
            } catch (RuntimeException e) {
                aggregator.close();
                throw e;
            }
            return aggregator;
        }
    }

    /**
     * Termination detection by repeated counting. If the number of items handled in one round equals the number pushed in
     * the next, no item was in flight between the two rounds, and so none can be later.
     */
    @Override
    public void drain(AggregatorEngine aggregator, int number) {
        try (Scope scope =
                team.guard.enter(Routine.DRAIN.with(null, null, number), 0, CollectiveWorkspace.Handlers.ALWAYS)) {
            long[] counts = new long[2];
            long handledBefore = -1;
            while (true) {
                team.work.serveAll();
                // Otherwise rounds would keep completing, and hide a stall of handlers that all wait for space.
                team.work.await(() -> open.stream().noneMatch(AggregatorEngine::isPaused));
                aggregator.count(counts);
                scope.algorithms().arrays.reduce(ReduceOp.SUM, ElementType.LONG, counts, 2L * Long.BYTES);
                if (counts[AggregatorEngine.PUSHED] == handledBefore) {
                    return;
                }
                handledBefore = counts[AggregatorEngine.HANDLED];
            }
        }
    }

    @Override
    public void forget(AggregatorEngine aggregator) {
        open.remove(aggregator);
    }

    void closeAll() {
        List.copyOf(open).forEach(AggregatorEngine::close);
    }
}
