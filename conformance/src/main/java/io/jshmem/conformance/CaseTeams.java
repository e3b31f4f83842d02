package io.jshmem.conformance;

import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The kinds of team that collectives must work on. */
final class CaseTeams {
    private CaseTeams() {}

    static Team reversed(Team parent) {
        return parent.splitStrided(parent.nPes() - 1, -1, parent.nPes()).orElseThrow();
    }

    /** Returns the members' world numbers, in team order. */
    static List<Integer> members(CasePe pe, Team team) {
        return IntStream.range(0, team.nPes())
                .mapToObj(member -> team.translatePe(member, pe.world))
                .toList();
    }

    /** Runs the action, on its members, for each kind of team but the world. Disjoint teams run at the same time. */
    static void forEach(CasePe pe, BiConsumer<String, Team> action) {
        SymmetricLongArray pSync = pe.heap.allocateLongs(2);
        action.accept("shared", pe.shmem.shared());
        use("reversed", reversed(pe.world), action);
        // The even PEs, then the odd ones: in a mixed job, neighbours in this team are not on one host.
        use("interleaved", pe.world.split(0, pe.me % 2), action);
        use("halves", pe.world.split(pe.me % 2, 0), action);
        pe.world.splitStrided(pe.n / 4, 1, pe.n - pe.n / 4).ifPresent(team -> use("tail", team, action));
        action.accept("active", pe.shmem.activeSet(0, 0, pe.n, pSync));
        int parity = pe.me % 2;
        action.accept("active strided", pe.shmem.activeSet(parity, 1, (pe.n - parity + 1) / 2, pSync.slice(1, 1)));
        pe.barrier();
        Expect.equal(new long[2], pSync.toArray(), "pSync afterwards");
        pe.heap.free(pSync);
    }

    /** Runs the action on a team in reverse order, on two teams at once, and on an active set. */
    static void forSome(CasePe pe, Consumer<Team> action) {
        try (Team reversed = reversed(pe.world);
                Team half = pe.world.split(pe.me % 2, -pe.me)) {
            action.accept(reversed);
            action.accept(half);
        }
        SymmetricLongArray pSync = pe.heap.allocateLongs(1);
        action.accept(pe.shmem.activeSet(0, 0, pe.n, pSync));
        pe.heap.free(pSync);
    }

    private static void use(String name, Team team, BiConsumer<String, Team> action) {
        action.accept(name, team);
        team.destroy();
    }
}
