package io.jshmem.bench.result;

import java.util.List;

/**
 * Finds the slow hosts and links of a map. Links are compared with the typical link, which is the one at the best
 * quartile: the median would not do, since one slow host of three slows most links.
 */
public final class SlowLinkAnalysis {
    private static final double SLOW_BANDWIDTH = 0.4;
    private static final double SLOW_LATENCY = 4;

    /** Less than this may be a busy core, or code that is not yet compiled. */
    public static final double MIN_DELAY_NS = 200_000;

    private static final int FEW_HOSTS = 8;
    private static final double CLEAR_GAP = 3;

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

    /** Returns a sentence on the typical link, which leads to the {@link #findings} if there are any. */
    public String verdict() {
        return "Between " + size + " hosts the typical link has " + Units.bandwidth(typicalBandwidth) + " and "
                + Units.time(typicalLatencyNs) + (findings().isEmpty() ? ", and none is far behind." : ", but:");
    }

    /** Returns a line for each slow host, and then for the slow links between the others. */
    public List<String> findings() {
        LinkSuspects suspects = new LinkSuspects(size, this::isSlow);
        return suspects.describe(host -> describeHost(host, suspects), this::describeLink);
    }

    private String describeHost(int host, LinkSuspects suspects) {
        return describe(
                "slow host " + map.hosts().get(host),
                "sends",
                suspects.median(host, map::megabytesPerSecond),
                "receives",
                suspects.median(host, (to, from) -> map.megabytesPerSecond(from, to)),
                suspects.median(host, this::latencyBetween));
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

    private static String describe(
            String what, String way, double bandwidth, String otherWay, double other, double latencyNs) {
        return what + ": " + way + " " + Units.bandwidth(bandwidth) + ", " + otherWay + " " + Units.bandwidth(other)
                + ", a get takes " + Units.time(latencyNs);
    }

    private double latencyBetween(int one, int other) {
        return Math.max(map.latencyNs(one, other), map.latencyNs(other, one));
    }
}
