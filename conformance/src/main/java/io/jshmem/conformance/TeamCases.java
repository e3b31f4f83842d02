package io.jshmem.conformance;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.TeamConfig;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Making, asking and destroying teams. */
final class TeamCases extends CaseGroup {

    TeamCases() {
        add(
                "team.strided",
                TeamCases::strided,
                "shmem_team_split_strided",
                "shmem_team_my_pe",
                "shmem_team_n_pes",
                "shmem_team_translate_pe");
        add("team.grid", TeamCases::grid, "shmem_team_split_2d");
        add("team.colors", TeamCases::colors);
        add("team.nested", TeamCases::nested);
        add("team.config", TeamCases::config, "shmem_team_get_config");
        add("team.churn", TeamCases::churn, "shmem_team_destroy");
        add("team.manyAlive", TeamCases::manyAlive);
        add("team.unevenHistories", TeamCases::unevenHistories);
        add("team.activeSetsShareAPSync", TeamCases::activeSets);
        add("team.misuse", TeamCases::misuse);
    }

    /** Checks the team's own account of its members, and that a collective finds the same ones. */
    private static void verify(CasePe pe, Team team, List<Integer> members) {
        Expect.equal(members, CaseTeams.members(pe, team), "the members");
        Expect.equal(members.indexOf(pe.me), team.myPe(), "this PE's number");
        for (int other = -1; other <= pe.n; other++) {
            Expect.equal(members.indexOf(other), pe.world.translatePe(other, team), "a translated number");
        }
        long squares = members.stream()
                .mapToLong(member -> (member + 1L) * (member + 1))
                .sum();
        Expect.equal(squares, team.reduce(ReduceOp.SUM, (pe.me + 1L) * (pe.me + 1)), "a sum over the team");
    }

    private static void verifyAndDestroy(CasePe pe, Team team, IntStream members) {
        verify(pe, team, members.boxed().toList());
        team.destroy();
    }

    private static void strided(CasePe pe) {
        for (int start : new int[] {-1, 0, 1, pe.n / 2, pe.n - 1, pe.n}) {
            for (int stride = -2; stride <= 2; stride++) {
                for (int size : new int[] {0, 1, 3, pe.n}) {
                    strided(pe, start, stride, size);
                }
            }
        }
    }

    private static void strided(CasePe pe, int start, int stride, int size) {
        List<Integer> members =
                IntStream.range(0, size).mapToObj(i -> start + i * stride).toList();
        if (size == 0
                || members.stream()
                                .distinct()
                                .filter(member -> member >= 0 && member < pe.n)
                                .count()
                        < size) {
            Expect.illegalArgument(() -> pe.world.splitStrided(start, stride, size), start, stride, size);
            return;
        }
        Optional<Team> team = pe.world.splitStrided(start, stride, size);
        Expect.equal(members.contains(pe.me), team.isPresent(), "membership of " + members);
        team.ifPresent(present -> verifyAndDestroy(pe, present, members.stream().mapToInt(member -> member)));
    }

    private static void grid(CasePe pe) {
        for (int xrange : new int[] {1, 2, 3, pe.n, pe.n + 4, Integer.MAX_VALUE}) {
            Team.Grid grid = pe.world.split2d(xrange);
            verifyAndDestroy(pe, grid.xAxis(), IntStream.range(0, pe.n).filter(p -> p / xrange == pe.me / xrange));
            verifyAndDestroy(pe, grid.yAxis(), IntStream.range(0, pe.n).filter(p -> p % xrange == pe.me % xrange));
        }
    }

    private static void colors(CasePe pe) {
        verifyAndDestroy(pe, pe.world.split(-5, 0), IntStream.range(0, pe.n));
        verifyAndDestroy(pe, pe.world.split(pe.me, 3), IntStream.of(pe.me));
        verifyAndDestroy(
                pe,
                pe.world.split(-(pe.me % 2), 1 - pe.me),
                IntStream.range(0, pe.n).map(p -> pe.n - 1 - p).filter(p -> p % 2 == pe.me % 2));
    }

    /** A child is numbered relative to its parent, and outlives it. */
    private static void nested(CasePe pe) {
        CaseTeams.forEach(pe, (name, parent) -> {
            List<Integer> members = CaseTeams.members(pe, parent).reversed();
            Team child = CaseTeams.reversed(parent);
            Team grandchild = child.split(child.myPe() % 2, 0);
            int parity = child.myPe() % 2;
            Expect.equal(parent.nPes() - 1, child.translatePe(0, parent), "the child's first PE in " + name);
            child.destroy();
            verifyAndDestroy(
                    pe,
                    grandchild,
                    IntStream.range(0, members.size())
                            .filter(i -> i % 2 == parity)
                            .map(members::get));
        });
    }

    private static void config(CasePe pe) {
        Team team = pe.world.splitStrided(0, 1, pe.n, new TeamConfig(3)).orElseThrow();
        Team.Grid grid = team.split2d(2, new TeamConfig(1), new TeamConfig(2));
        List<Team> teams = List.of(pe.world, grid.xAxis(), grid.yAxis(), team);
        for (int i = 0; i < teams.size(); i++) {
            Expect.equal(i, teams.get(i).config().numContexts(), "numContexts");
        }
        teams.subList(1, teams.size()).forEach(Team::destroy);
    }

    /** Each team is likely to get what the last one gave back, with its flags in whatever state they were left. */
    private static void churn(CasePe pe) {
        for (int round = 0; round < pe.rounds(10_000); round++) {
            int size = pe.n - round % 2 * (pe.n / 3);
            Optional<Team> team = pe.world.splitStrided(round % 4 == 1 ? pe.n - size : 0, 1, size);
            if (team.isPresent() && round % 5 == 0) {
                Expect.equal((long) round * size, team.get().reduce(ReduceOp.SUM, round), "a sum on a new team");
            }
            team.ifPresent(Team::destroy);
        }
    }

    private static void manyAlive(CasePe pe) {
        List<Team> teams =
                Stream.generate(() -> CaseTeams.reversed(pe.world)).limit(256).toList();
        for (int i = 0; i < teams.size(); i++) {
            Expect.equal((long) i * pe.n, teams.get(i).reduce(ReduceOp.SUM, i), "a sum on one of many teams");
        }
        teams.forEach(Team::destroy);
    }

    /** PEs that hold different numbers of teams still agree on a new one, and on where the next array lies. */
    private static void unevenHistories(CasePe pe) {
        Team alone = pe.world.split(pe.me, 0);
        List<Team> own = Stream.generate(() -> CaseTeams.reversed(alone))
                .limit(40L * (pe.me % 3))
                .toList();
        SymmetricLongArray cell = pe.longs(1);
        cell.put(0, pe.me, pe.next);
        verifyAndDestroy(pe, pe.world.split(0, 0), IntStream.range(0, pe.n));
        pe.barrier();
        Expect.equal(pe.previous, cell.getLocal(0), "a put");
        own.forEach(team -> verifyAndDestroy(pe, team, IntStream.of(pe.me)));
        alone.destroy();
    }

    /** As in C, a set is named anew for each call, and a pSync serves another set once all have left the last. */
    private static void activeSets(CasePe pe) {
        SymmetricLongArray pSync = pe.longs(1);
        for (int round = 0; round < 3 * pe.n; round++) {
            int start = round % pe.n;
            int logStride = round / pe.n % 2;
            int size = ((pe.n - 1 - start) >> logStride) + 1;
            List<Integer> members = IntStream.range(0, size)
                    .mapToObj(i -> start + (i << logStride))
                    .toList();
            for (int call = 0; call < 3 && members.contains(pe.me); call++) {
                verify(pe, pe.shmem.activeSet(start, logStride, size, pSync), members);
            }
            pe.barrier();
            Expect.equal(0, pSync.getLocal(0), "pSync");
            pe.barrier();
        }
    }

    private static void misuse(CasePe pe) {
        SymmetricLongArray array = pe.longs(1);
        Expect.illegalState(pe.world::destroy);
        Expect.illegalState(pe.shmem.shared()::destroy);
        Expect.illegalArgument(() -> pe.world.split2d(0), 0);
        Expect.illegalArgument(() -> pe.world.splitStrided(0, Integer.MIN_VALUE, 3));
        Expect.illegalArgument(() -> pe.shmem.activeSet(0, -1, 1, array), -1);
        Expect.illegalArgument(() -> pe.shmem.activeSet(0, 0, pe.n + 1, array), pe.n + 1);
        Expect.illegalArgument(() -> pe.shmem.activeSet(0, 0, pe.n, array.slice(0, 0)), "pSync");
        if (pe.n > 1) {
            Expect.illegalArgument(() -> pe.shmem.activeSet(pe.next, 0, 1, array), "PE " + pe.me);
        }
        Team team = CaseTeams.reversed(pe.world);
        team.destroy();
        List<Runnable> uses = List.of(
                team::myPe,
                team::sync,
                team::destroy,
                team::createContext,
                () -> team.split2d(1),
                () -> team.reduce(ReduceOp.SUM, 1),
                () -> team.broadcast(array, array, 0),
                () -> pe.world.translatePe(0, team));
        uses.forEach(use -> Expect.illegalState(use, "destroyed"));
    }
}
