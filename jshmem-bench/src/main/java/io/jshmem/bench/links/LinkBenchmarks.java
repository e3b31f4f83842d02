package io.jshmem.bench.links;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.SkipException;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.SlowLinkAnalysis;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first PE of each host measures its links to the others: pair by pair, all at once, and many to one. */
public final class LinkBenchmarks extends Category {
    /** A link that looks slow is measured again, with fewer other links active, and keeps its best values. */
    private static final int RETRIES = 3;

    /** A slow host's links take a round each, so a larger cluster gets one retry. */
    private static final int FEW_HOSTS = 16;

    private static final int NO_HOST = -1;

    /** The hosts of the job, and the index of the one that this PE represents, or {@link #NO_HOST}. */
    private record Hosts(List<String> names, List<Integer> pes, int own) {
        static Hosts of(Run run) {
            Map<String, List<Integer>> hosts = Pairing.pesByHost(HostNames.ofPes(run.shmem()));
            if (hosts.size() < 2) {
                throw new SkipException(
                        "all PEs are on one host, so there is no link; give more with -H or --hostfile");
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
                Benchmark.custom(ResultRow.LINK, "every_pair", LinkBenchmarks::mapLinks)
                        .rowMethods("median_latency", "worst_latency", "median_bw", "worst_bw"),
                atOnce("bisection", (host, hosts) -> {
                    int half = (hosts + 1) / 2;
                    return host >= half ? host - half : host + half < hosts ? host + half : NO_HOST;
                }),
                atOnce("many_to_one", (host, hosts) -> host == 0 ? NO_HOST : 0));
    }

    private static void mapLinks(Run run) {
        Hosts hosts = Hosts.of(run);
        LinkProbe probe = new LinkProbe(run);
        // For each link, the highest rate of gets per nanosecond and the highest bandwidth.
        SymmetricDoubleArray best = run.doubles(2L * hosts.size() * hosts.size());
        measure(run, hosts, probe, best, null, true);
        // The code is compiled by now. That affects only the latency, so only the gets are repeated.
        LinkMap map = measure(run, hosts, probe, best, null, false);
        for (int retry = 0; retry < (hosts.size() <= FEW_HOSTS ? RETRIES : 1); retry++) {
            map = measure(run, hosts, probe, best, new SlowLinkAnalysis(map), true);
        }
        run.report(map);
        double[] latencies = map.sorted(map::latencyNs);
        double[] bandwidths = map.sorted(map::megabytesPerSecond);
        run.report(run.row("median_latency", Long.BYTES, latencies[latencies.length / 2]));
        run.report(run.row("worst_latency", Long.BYTES, latencies[latencies.length - 1]));
        run.report(run.row("median_bw", LinkProbe.MIB, 1e3 * LinkProbe.MIB / bandwidths[bandwidths.length / 2]));
        run.report(run.row("worst_bw", LinkProbe.MIB, 1e3 * LinkProbe.MIB / bandwidths[0]));
    }

    /** Measures every link, or only those that an {@code earlier} analysis found slow. */
    private static LinkMap measure(
            Run run,
            Hosts hosts,
            LinkProbe probe,
            SymmetricDoubleArray best,
            @Nullable SlowLinkAnalysis earlier,
            boolean withPuts) {
        double thresholdNs = earlier == null ? Double.MAX_VALUE : earlier.latencyThresholdNs();
        int size = hosts.size();
        for (int turn = 0; turn < 2 * RoundRobin.count(size); turn++) {
            // In a round the lower host of each pair calls first, and then the higher.
            int round = turn / 2;
            boolean upwards = turn % 2 == 0;
            IntBinaryOperator target = (host, _) -> {
                int other = RoundRobin.opponent(host, round, size);
                return other != host && (other > host) == upwards && (earlier == null || earlier.isSlow(host, other))
                        ? other
                        : NO_HOST;
            };
            if (IntStream.range(0, size).allMatch(host -> target.applyAsInt(host, size) == NO_HOST)) {
                continue;
            }
            probe.begin();
            int to = hosts.own == NO_HOST ? NO_HOST : target.applyAsInt(hosts.own, size);
            if (to != NO_HOST) {
                long link = 2 * ((long) hosts.own * size + to);
                int pe = hosts.pes.get(to);
                if (withPuts) {
                    best.setLocal(link + 1, Math.max(best.getLocal(link + 1), probe.bandwidth(pe)));
                }
                best.setLocal(link, Math.max(best.getLocal(link), 1 / probe.latencyNs(pe, thresholdNs)));
            }
            probe.end(withPuts && isTarget(hosts, target));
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
        return Benchmark.custom(ResultRow.LINK, method, run -> {
            Hosts hosts = Hosts.of(run);
            LinkProbe probe = new LinkProbe(run);
            int to = hosts.own == NO_HOST ? NO_HOST : target.applyAsInt(hosts.own, hosts.size());
            probe.begin();
            long start = System.nanoTime();
            long sent = to == NO_HOST ? 0 : probe.stream(hosts.pes.get(to));
            long ns = System.nanoTime() - start;
            probe.end(isTarget(hosts, target));
            Team world = run.shmem().world();
            double mebibytes = (double) world.reduce(ReduceOp.SUM, sent) / LinkProbe.MIB;
            ResultRow row = run.row(method, LinkProbe.MIB, (double) world.reduce(ReduceOp.MAX, ns) / mebibytes);
            run.report(row.withFigure("senders", (double) world.reduce(ReduceOp.SUM, to == NO_HOST ? 0L : 1L)));
        });
    }

    private static boolean isTarget(Hosts hosts, IntBinaryOperator target) {
        return hosts.own != NO_HOST
                && IntStream.range(0, hosts.size())
                        .anyMatch(host -> target.applyAsInt(host, hosts.size()) == hosts.own);
    }
}
