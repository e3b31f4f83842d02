package io.jshmem.runtime.collective;

import io.jshmem.runtime.aggregate.Conveyor;
import io.jshmem.runtime.aggregate.Routing;
import io.jshmem.runtime.collective.Call.Routine;
import io.jshmem.spi.ElementType;
import io.jshmem.spi.Operator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The collective side of a team's aggregators: their making, and finding that all their items are handled. */
final class Aggregators implements Conveyor.Owner {
    private final Teams teams;
    private final TeamEngine team;
    private final Set<Conveyor> open = ConcurrentHashMap.newKeySet();
    private int made;

    Aggregators(Teams teams, TeamEngine team) {
        this.teams = teams;
        this.team = team;
    }

    /** Makes an aggregator on every member. {@code what} says what it carries, and must be equal on all. */
    Conveyor create(String what, boolean direct, Function<Conveyor.Setup, Conveyor> factory) {
        long signature = Routine.CREATE_AGGREGATOR.plain();
        Levels levels = team.gate.enter(signature, 0);
        try {
            TeamPlacement placement = team.placement;
            Routing routing =
                    new Routing(placement.rank, placement.hosts, placement.places, placement.neighbours, direct);
            // It listens before any member can push.
            Conveyor conveyor = factory.apply(
                    new Conveyor.Setup(teams.fabric, team.post(levels), routing, this, ++made, teams.aggregateBytes));
            open.add(conveyor);
            try {
                Agreement.require(levels, signature, Agreement.fingerprint(what), null, () -> "create for " + what);
            } catch (RuntimeException e) {
                conveyor.close();
                throw e;
            }
            return conveyor;
        } finally {
            team.gate.leave();
        }
    }

    /**
     * Counts in waves. If all that had been handled by one wave is all that has been pushed by the next, then nothing was
     * under way between them, and so nothing can be.
     */
    @Override
    public void drain(Conveyor conveyor, int number) {
        Levels levels = team.gate.enter(Routine.DRAIN.with(null, null, number), 0, Workspace.Handlers.ALWAYS);
        try {
            long[] counts = new long[2];
            long handledBefore = -1;
            while (true) {
                team.work.serveAll();
                // A wave would end at once, and so hide a standstill of members whose handlers all wait for room.
                team.work.await(() -> open.stream().noneMatch(Conveyor::isPaused));
                conveyor.count(counts);
                levels.staging.reduce(Operator.SUM, ElementType.LONG, counts, 2L * Long.BYTES);
                if (counts[Conveyor.PUSHED] == handledBefore) {
                    return;
                }
                handledBefore = counts[Conveyor.HANDLED];
            }
        } finally {
            team.gate.leave();
        }
    }

    @Override
    public void forget(Conveyor conveyor) {
        open.remove(conveyor);
    }

    void closeAll() {
        List.copyOf(open).forEach(Conveyor::close);
    }
}
