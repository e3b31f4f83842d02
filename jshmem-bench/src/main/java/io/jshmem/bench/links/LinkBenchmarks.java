package io.jshmem.bench.links;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Harness;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Skip;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.LinkVerdict;
import io.jshmem.bench.result.ResultRow;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first PE of each host measures its links to the others: pair by pair, all at once, and many to one. */
public final class LinkBenchmarks extends Category {
    private static final String ROUTINE = "link";

    /** A link that looks slow is tried again, with fewer others at work, and keeps its best figures. */
    private static final int RETRIES = 3;

    /** A slow host's links take a round each, so a larger cluster gets one retry. */
    private static final int FEW_HOSTS = 16;

    private static final int NOBODY = -1;

    /** The job's hosts, and which of them this PE speaks for, or {@link #NOBODY}. */
    private record Hosts(List<String> names, List<Integer> pes, int own) {
        static Hosts of(Run run) {
            Map<String, List<Integer>> hosts = Pairing.pesByHost(Harness.hostOfPe(run.shmem()));
            if (hosts.size() < 2) {
                throw new Skip("all PEs are on one host, so there is no link; give more with -H or --hostfile");
            }
            List<Integer> pes = hosts.values().stream().map(List::getFirst).toList();
            return new Hosts(List.copyOf(hosts.keySet()), pes, pes.indexOf(run.myPe()));
        }

        int size() {
            return names.size();
        }
    }

    public LinkBenchmarks() {
        super("links", "the network between every two hosts");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                Benchmark.custom(ROUTINE, "every_pair", LinkBenchmarks::mapLinks)
                        .rowMethods("median_latency", "worst_latency", "median_bw", "worst_bw"),
                atOnce("bisection", (host, hosts) -> {
                    int half = (hosts + 1) / 2;
                    return host >= half ? host - half : host + half < hosts ? host + half : NOBODY;
                }),
                atOnce("many_to_one", (host, hosts) -> host == 0 ? NOBODY : 0));
    }

    private static void mapLinks(Run run) {
        Hosts hosts = Hosts.of(run);
        Prober prober = new Prober(run);
        // For each link the most gets a nanosecond, and the most bandwidth.
        SymmetricDoubleArray best = run.doubles(2L * hosts.size() * hosts.size());
        measure(run, hosts, prober, best, null, true);
        // By now the code is compiled, which only the gets' times can tell.
        LinkMap map = measure(run, hosts, prober, best, null, false);
        for (int retry = 0; retry < (hosts.size() <= FEW_HOSTS ? RETRIES : 1); retry++) {
            map = measure(run, hosts, prober, best, new LinkVerdict(map), true);
        }
        run.report(map);
        double[] latencies = map.sorted(map::latencyNs);
        double[] bandwidths = map.sorted(map::megabytesPerSecond);
        run.report(run.row("median_latency", Long.BYTES, latencies[latencies.length / 2]));
        run.report(run.row("worst_latency", Long.BYTES, latencies[latencies.length - 1]));
        run.report(run.row("median_bw", Prober.MIB, 1e3 * Prober.MIB / bandwidths[bandwidths.length / 2]));
        run.report(run.row("worst_bw", Prober.MIB, 1e3 * Prober.MIB / bandwidths[0]));
    }

    /** Measures every link, or those that an {@code earlier} verdict calls slow. */
    private static LinkMap measure(
            Run run,
            Hosts hosts,
            Prober prober,
            SymmetricDoubleArray best,
            @Nullable LinkVerdict earlier,
            boolean withPuts) {
        double hopedNs = earlier == null ? Double.MAX_VALUE : earlier.lateFromNs();
        int size = hosts.size();
        for (int turn = 0; turn < 2 * Rounds.count(size); turn++) {
            // In a round the lower host of each pair calls first, and then the higher.
            int round = turn / 2;
            boolean upwards = turn % 2 == 0;
            IntBinaryOperator target = (host, _) -> {
                int other = Rounds.opponent(host, round, size);
                return other != host && (other > host) == upwards && (earlier == null || earlier.isSlow(host, other))
                        ? other
                        : NOBODY;
            };
            if (IntStream.range(0, size).allMatch(host -> target.applyAsInt(host, size) == NOBODY)) {
                continue;
            }
            prober.begin();
            int to = hosts.own == NOBODY ? NOBODY : target.applyAsInt(hosts.own, size);
            if (to != NOBODY) {
                long link = 2 * ((long) hosts.own * size + to);
                int pe = hosts.pes.get(to);
                if (withPuts) {
                    best.setLocal(link + 1, Math.max(best.getLocal(link + 1), prober.bandwidth(pe)));
                }
                best.setLocal(link, Math.max(best.getLocal(link), 1 / prober.latencyNs(pe, hopedNs)));
            }
            prober.end(withPuts && isTarget(hosts, target));
        }
        run.shmem().world().reduce(ReduceOp.MAX, best, best);
        return new LinkMap(hosts.names, table(best, size, true), table(best, size, false));
    }

    private static List<List<Double>> table(SymmetricDoubleArray best, int size, boolean latency) {
        return IntStream.range(0, size)
                .mapToObj(from -> IntStream.range(0, size)
                        .mapToObj(to -> {
                            long link = 2 * ((long) from * size + to);
                            return from == to ? 0 : latency ? 1 / best.getLocal(link) : best.getLocal(link + 1);
                        })
                        .toList())
                .toList();
    }

    /** Returns a benchmark in which each host streams to its {@code target}, given its number and the count. */
    private static Benchmark atOnce(String method, IntBinaryOperator target) {
        return Benchmark.custom(ROUTINE, method, run -> {
            Hosts hosts = Hosts.of(run);
            Prober prober = new Prober(run);
            int to = hosts.own == NOBODY ? NOBODY : target.applyAsInt(hosts.own, hosts.size());
            prober.begin();
            long start = System.nanoTime();
            long sent = to == NOBODY ? 0 : prober.stream(hosts.pes.get(to));
            long ns = System.nanoTime() - start;
            prober.end(isTarget(hosts, target));
            Team world = run.shmem().world();
            double mebibytes = (double) world.reduce(ReduceOp.SUM, sent) / Prober.MIB;
            ResultRow row = run.row(method, Prober.MIB, (double) world.reduce(ReduceOp.MAX, ns) / mebibytes);
            run.report(row.withFigure("senders", (double) world.reduce(ReduceOp.SUM, to == NOBODY ? 0L : 1L)));
        });
    }

    private static boolean isTarget(Hosts hosts, IntBinaryOperator target) {
        return hosts.own != NOBODY
                && IntStream.range(0, hosts.size())
                        .anyMatch(host -> target.applyAsInt(host, hosts.size()) == hosts.own);
    }
}
