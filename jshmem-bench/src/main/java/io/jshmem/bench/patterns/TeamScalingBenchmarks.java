package io.jshmem.bench.patterns;

import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.WarmUp;
import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.ResultRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** How the time to create a team grows with its size. Each team lists its members in reversed order. */
public final class TeamScalingBenchmarks extends Category {
    private static final int TEAMS = 20;

    /** Room for noise in the medians. */
    private static final double MARGIN = 1.5;

    private static final String TOO_FAST = "GROWS FASTER THAN n log n";

    @Option(
            names = "--fail-on-growth",
            description = "Exit with status 1 if --test_team_scaling finds growth faster than n log n.")
    private boolean failOnGrowth;

    public TeamScalingBenchmarks() {
        super("team_scaling", "team creation by size, on the slowest PE");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(Benchmark.custom("shmem_team_split_strided", "reversed", TeamScalingBenchmarks::measure));
    }

    @Override
    public List<String> failures(List<ResultRow> rows) {
        if (failOnGrowth && rows.stream().noneMatch(this::canShowGrowth)) {
            return List.of("--fail-on-growth has no growth to check: run --test_team_scaling on 3 PEs or more");
        }
        return rows.stream()
                .filter(row -> failOnGrowth && row.note().contains(TOO_FAST))
                .map(row -> "--fail-on-growth: the time to create a team grows faster than n log n at " + row.method())
                .toList();
    }

    private boolean canShowGrowth(ResultRow row) {
        return row.category().equals(name()) && row.figures().getOrDefault(ResultRow.TEAM_SIZE, 0.0) > 2;
    }

    /**
     * Tells whether the time at the largest size exceeds what n log n predicts from any smaller size. A team of one
     * predicts nothing: it needs no communication.
     */
    static boolean growsTooFast(NavigableMap<Integer, Long> nsBySize) {
        int largest = nsBySize.lastKey();
        long ns = nsBySize.lastEntry().getValue();
        return nsBySize.tailMap(2).entrySet().stream()
                .anyMatch(smaller -> ns > MARGIN * smaller.getValue() * nLogN(largest) / nLogN(smaller.getKey()));
    }

    private static double nLogN(int size) {
        return size * Math.log(size);
    }

    private static void measure(Run run) {
        WarmUp.repeat(run, 1000, () -> {
            create(run, 1, new long[TEAMS]);
            create(run, run.nPes(), new long[TEAMS]);
        });
        NavigableMap<Integer, Long> medians = new TreeMap<>();
        for (int power = 1; power < 2 * run.nPes(); power *= 2) {
            int size = Math.min(power, run.nPes());
            long[] ns = new long[TEAMS];
            CoreConditions cores = create(run, size, ns);
            Arrays.sort(ns);
            medians.put(size, ns[TEAMS / 2]);
            run.report(cores.addTo(run.row("reversed_" + size + "_pes", 0, ns))
                    .withFigure(ResultRow.TEAM_SIZE, size)
                    .withNote(growsTooFast(medians) ? TOO_FAST : ""));
        }
    }

    /** Leaves the time of each creation in {@code ns}. */
    private static CoreConditions create(Run run, int size, long[] ns) {
        List<Team> teams = new ArrayList<>();
        Team world = run.shmem().world();
        CoreConditions cores = run.sample(() -> Arrays.setAll(
                ns,
                _ -> ScatterBenchmarks.slowest(
                        run, () -> world.splitStrided(size - 1, -1, size).ifPresent(teams::add))));
        run.expect(run.myPe() < size ? TEAMS : 0, teams.size(), "the number of teams joined");
        for (Team team : teams) {
            run.expect(size - 1 - run.myPe(), team.myPe(), "this PE's number in a reversed team");
            team.destroy();
        }
        return cores;
    }
}
