package io.jshmem.bench.result;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Finds the slow hosts and links of a map. Links are compared with the typical link, which is the one at the best
 * quartile: the median would not do, since one slow host of three slows most links. A host is slow if nearly all of its
 * links are, and those links then do not count against the hosts at their other ends.
 */
public final class SlowLinkAnalysis {
    private static final double SLOW_BANDWIDTH = 0.4;
    private static final double SLOW_LATENCY = 4;

    /** Less than this may be a busy core, or code that is not yet compiled. */
    private static final double MIN_DELAY_NS = 200_000;

    private static final double NEARLY_ALL = 0.9;
    private static final int FEW_HOSTS = 8;
    private static final double CLEAR_GAP = 3;
    private static final int MAX_LINK_LINES = 20;

    private final LinkMap map;
    private final int size;
    private final double typicalBandwidth;
    private final double typicalLatencyNs;

    public SlowLinkAnalysis(LinkMap map) {
        this.map = map;
        this.size = map.hosts().size();
        double[] bandwidths = map.sorted(map::megabytesPerSecond);
        double[] latencies = map.sorted(map::latencyNs);
        int quarter = (bandwidths.length - 1) / 4;
        // If half of a small number of hosts are slow, fewer than a quarter of the links are healthy.
        double quartileBandwidth = bandwidths[bandwidths.length - 1 - quarter];
        double[] bothWays = map.sorted(
                (one, other) -> Math.min(map.megabytesPerSecond(one, other), map.megabytesPerSecond(other, one)));
        double bestPairs = bothWays[bothWays.length - 1];
        this.typicalBandwidth =
                size <= FEW_HOSTS && bestPairs > CLEAR_GAP * quartileBandwidth ? bestPairs : quartileBandwidth;
        this.typicalLatencyNs = latencies[quarter];
    }

    public double typicalBandwidth() {
        return typicalBandwidth;
    }

    public double typicalLatencyNs() {
        return typicalLatencyNs;
    }

    /** Returns the latency beyond which a link is slow. */
    public double latencyThresholdNs() {
        return Math.max(SLOW_LATENCY * typicalLatencyNs, typicalLatencyNs + MIN_DELAY_NS);
    }

    /** Tells whether what starts at one host is slow to reach another. */
    public boolean isSlow(int from, int to) {
        boolean lowBandwidth = map.megabytesPerSecond(from, to) < SLOW_BANDWIDTH * typicalBandwidth;
        return from != to && (lowBandwidth || map.latencyNs(from, to) > latencyThresholdNs());
    }

    /** Returns a line for each slow host, and then for the slow links between the others. */
    public List<String> findings() {
        Set<Integer> others = new TreeSet<>(IntStream.range(0, size).boxed().toList());
        List<Integer> slowHosts = new ArrayList<>();
        while (others.size() > 2) {
            int worst = others.stream()
                    .max(Comparator.comparingLong(host -> slowPartners(host, others)))
                    .orElseThrow();
            if (slowPartners(worst, others) < NEARLY_ALL * (others.size() - 1)) {
                break;
            }
            others.remove(worst);
            slowHosts.add(worst);
        }
        List<String> lines = new ArrayList<>();
        slowHosts.stream().sorted().forEach(host -> lines.add(describeHost(host, others)));
        int links = 0;
        for (int one : others) {
            for (int other : others) {
                if (one < other && isSlowEitherWay(one, other) && ++links <= MAX_LINK_LINES) {
                    lines.add(describeLink(one, other));
                }
            }
        }
        if (links > MAX_LINK_LINES) {
            lines.add("and " + (links - MAX_LINK_LINES) + " more such links; the report's heat map has all");
        }
        return lines;
    }

    private boolean isSlowEitherWay(int one, int other) {
        return isSlow(one, other) || isSlow(other, one);
    }

    private long slowPartners(int host, Set<Integer> others) {
        return others.stream().filter(other -> isSlowEitherWay(host, other)).count();
    }

    private String describeHost(int host, Set<Integer> others) {
        return describe(
                "slow host " + map.hosts().get(host),
                "sends",
                median(others.stream().mapToDouble(other -> map.megabytesPerSecond(host, other))),
                "receives",
                median(others.stream().mapToDouble(other -> map.megabytesPerSecond(other, host))),
                median(others.stream().mapToDouble(other -> latencyBetween(host, other))));
    }

    private String describeLink(int one, int other) {
        return describe(
                "slow link " + map.hosts().get(one) + " - " + map.hosts().get(other),
                "there",
                map.megabytesPerSecond(one, other),
                "back",
                map.megabytesPerSecond(other, one),
                latencyBetween(one, other));
    }

    private String describe(
            String what, String way, double bandwidth, String otherWay, double other, double latencyNs) {
        return what + ": " + way + " " + Units.bandwidth(bandwidth) + ", " + otherWay + " " + Units.bandwidth(other)
                + ", a get takes " + Units.time(latencyNs) + "; typical are " + Units.bandwidth(typicalBandwidth)
                + " and " + Units.time(typicalLatencyNs);
    }

    private double latencyBetween(int one, int other) {
        return Math.max(map.latencyNs(one, other), map.latencyNs(other, one));
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
