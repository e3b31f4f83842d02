package io.jshmem.bench.routines;

import static io.jshmem.bench.result.MethodNames.LATENCY;

import io.jshmem.Team;
import io.jshmem.TeamConfig;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;

/** Team queries, and creating and destroying teams of all PEs. */
public final class TeamBenchmarks extends Category {
    private static final int CONTEXTS = 3;

    public TeamBenchmarks() {
        super("teams", "teams");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                query("shmem_team_my_pe", (team, world) -> i -> team.myPe(), run -> run.nPes() - 1),
                query("shmem_team_n_pes", (team, world) -> i -> team.nPes(), Run::nPes),
                query(
                        "shmem_team_get_config",
                        (team, world) -> i -> team.config().numContexts(),
                        run -> CONTEXTS),
                query(
                        "shmem_team_translate_pe",
                        (team, world) -> i -> team.translatePe(0, world),
                        run -> run.nPes() - 1),
                Benchmark.of("shmem_team_split_strided", LATENCY, run -> {
                    CreatedObjects<Team> created = new CreatedObjects<>(run, Team::destroy);
                    return created.timeCreating(1, i -> created.keep(reversed(run)));
                }),
                Benchmark.of("shmem_team_split_2d", LATENCY, run -> {
                    Team world = run.shmem().world();
                    int columns = (int) Math.ceil(Math.sqrt(run.nPes()));
                    CreatedObjects<Team.Grid> created = new CreatedObjects<>(run, grid -> {
                        grid.xAxis().destroy();
                        grid.yAxis().destroy();
                    });
                    return created.timeCreating(1, i -> created.keep(world.split2d(columns)));
                }),
                Benchmark.of("shmem_team_destroy", LATENCY, run -> {
                    CreatedObjects<Team> created = new CreatedObjects<>(run, Team::destroy);
                    return created.timeDestroying(
                            1, () -> reversed(run), () -> created.take().destroy());
                }));
    }

    /** Makes the team of all PEs, last first. */
    static Team reversed(Run run) {
        return run.shmem()
                .world()
                .splitStrided(run.nPes() - 1, -1, run.nPes(), new TeamConfig(CONTEXTS))
                .orElseThrow();
    }

    private static Benchmark query(
            String routine, BiFunction<Team, Team, Operation> call, ToLongFunction<Run> expected) {
        return Benchmark.of(routine, LATENCY, run -> {
            Team team = reversed(run);
            run.onClose(team::destroy);
            return QueryTrials.expecting(run, call.apply(team, run.shmem().world()), expected.applyAsLong(run));
        });
    }
}
