package io.jshmem.bench.routines;

import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.SkipException;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** Collectives on teams of the first 2, 4, 8, ... PEs, for curves of time by PE count. */
public final class ScalingBenchmarks extends Category {
    private static final String METHOD = "by_pes";
    private static final long[] SIZES = {8, 64 << 10};

    @Option(
            names = "--pe-counts",
            split = ",",
            paramLabel = "N",
            description = "The PE counts of --test_scaling. Default: 2, 4, 8, ... and the job's.")
    private List<Integer> counts = new ArrayList<>();

    public ScalingBenchmarks() {
        super("scaling", "collectives by PE count, on the slowest PE");
    }

    @Override
    public List<Benchmark> benchmarks() {
        if (counts.stream().anyMatch(count -> count < 1)) {
            throw new IllegalArgumentException("--pe-counts takes numbers from 1 up, not " + counts);
        }

        return List.of(
                byPes("sync"),
                byPes("broadcast").type(CType.LONG).bytes(SIZES),
                byPes("sum_reduce").type(CType.DOUBLE).bytes(SIZES),
                byPes("alltoall").type(CType.LONG).bytes(SIZES));
    }

    private Benchmark byPes(String routine) {
        return Benchmark.custom("shmem_" + routine, METHOD, run -> {
            for (int size : sizes(run.nPes())) {
                Optional<Team> team = run.shmem().world().splitStrided(0, 1, size);
                run.onClose(() -> team.ifPresent(Team::destroy));
                Trial trial = routine.equals("sync")
                        ? Trial.of(team.orElse(run.shmem().world())::sync).onlyIf(team.isPresent())
                        : CollectiveTrials.of(run, routine, team, size);
                ResultRow row = run.measure(trial.combine(TimeReduction.SLOWEST), "on_" + size + "_pes");
                run.report(row.withFigure(ResultRow.TEAM_SIZE, size));
            }
        });
    }

    private List<Integer> sizes(int nPes) {
        if (counts.stream().anyMatch(count -> count > nPes)) {
            throw new SkipException("--pe-counts goes beyond the job's " + nPes + " PEs");
        }
        return (counts.isEmpty()
                        ? IntStream.iterate(2, size -> size == 2 || size < 2 * nPes, size -> 2 * size)
                                .mapToObj(size -> Math.min(size, nPes))
                        : counts.stream())
                .distinct()
                .sorted()
                .toList();
    }
}
