package io.jshmem.runtime.team;

import io.jshmem.ReduceOp;
import io.jshmem.runtime.aggregate.AggregatorEngine;
import io.jshmem.runtime.aggregate.TwoHopRouting;
import io.jshmem.runtime.collective.CollectiveWorkspace;
import io.jshmem.runtime.collective.TeamTopology;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import io.jshmem.spi.ElementType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The collective side of a team's aggregators: their making, and finding that all their items are handled. */
final class AggregatorRegistry implements AggregatorEngine.Owner {
    private final TeamRegistry teams;
    private final TeamEngine team;
    private final Set<AggregatorEngine> open = ConcurrentHashMap.newKeySet();
    private int made;

    AggregatorRegistry(TeamRegistry teams, TeamEngine team) {
        this.teams = teams;
        this.team = team;
    }

    /** Makes an aggregator on every member. {@code what} says what it carries, and must be equal on all. */
    AggregatorEngine create(String what, boolean direct, Function<AggregatorEngine.Setup, AggregatorEngine> factory) {
        long signature = Routine.CREATE_AGGREGATOR.plain();
        try (Scope scope = team.gate.enter(signature, 0)) {
            TeamTopology placement = team.placement;
            TwoHopRouting routing =
                    new TwoHopRouting(placement.rank, placement.hosts, placement.places, placement.neighbours, direct);
            // It listens before any member can push.
            AggregatorEngine conveyor = factory.apply(new AggregatorEngine.Setup(
                    teams.peers, team.post(scope.levels()), routing, this, ++made, teams.aggregateBytes));
            open.add(conveyor);
            try {
                ArgumentAgreement.require(
                        scope.levels(),
                        signature,
                        ArgumentAgreement.fingerprint(what),
                        null,
                        () -> "create for " + what);
            } catch (RuntimeException e) {
                conveyor.close();
                throw e;
            }
            return conveyor;
        }
    }

    /**
     * Counts in waves. If all that had been handled by one wave is all that has been pushed by the next, then nothing was
     * under way between them, and so nothing can be.
     */
    @Override
    public void drain(AggregatorEngine conveyor, int number) {
        try (Scope scope =
                team.gate.enter(Routine.DRAIN.with(null, null, number), 0, CollectiveWorkspace.Handlers.ALWAYS)) {
            long[] counts = new long[2];
            long handledBefore = -1;
            while (true) {
                team.work.serveAll();
                // A wave would end at once, and so hide a standstill of members whose handlers all wait for room.
                team.work.await(() -> open.stream().noneMatch(AggregatorEngine::isPaused));
                conveyor.count(counts);
                scope.levels().staging.reduce(ReduceOp.SUM, ElementType.LONG, counts, 2L * Long.BYTES);
                if (counts[AggregatorEngine.PUSHED] == handledBefore) {
                    return;
                }
                handledBefore = counts[AggregatorEngine.HANDLED];
            }
        }
    }

    @Override
    public void forget(AggregatorEngine conveyor) {
        open.remove(conveyor);
    }

    void closeAll() {
        List.copyOf(open).forEach(AggregatorEngine::close);
    }
}
