package io.jshmem.bench.report;

import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.SlowLinkAnalysis;
import io.jshmem.bench.result.Units;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The template values of the bandwidth and latency heat maps. A darker cell is further behind the typical link. */
final class HeatMap {
    /** With more hosts the cells are too small for text, and only their tooltips show it. */
    private static final int MAX_WITH_TEXT = 12;

    private static final int SHADES = 6;

    private final LinkMap links;
    private final SlowLinkAnalysis analysis;
    private final int size;

    private HeatMap(LinkMap links) {
        this.links = links;
        this.analysis = new SlowLinkAnalysis(links);
        this.size = links.hosts().size();
    }

    static Map<String, Object> values(String label, LinkMap links) {
        HeatMap map = new HeatMap(links);
        return Map.of(
                "label",
                label,
                "findings",
                map.analysis.findings(),
                "grids",
                List.of(map.grid("Bandwidth of puts", true), map.grid("Time of a get", false)));
    }

    private Map<String, Object> grid(String title, boolean bandwidth) {
        return Map.of(
                "name",
                title + "; typically "
                        + (bandwidth
                                ? Units.bandwidth(analysis.typicalBandwidth())
                                : Units.time(analysis.typicalLatencyNs())),
                "density",
                size > MAX_WITH_TEXT ? "dense" : "",
                "hosts",
                links.hosts(),
                "rows",
                IntStream.range(0, size)
                        .mapToObj(from -> Map.of(
                                "host",
                                links.hosts().get(from),
                                "cells",
                                IntStream.range(0, size)
                                        .mapToObj(to -> cell(from, to, bandwidth))
                                        .toList()))
                        .toList());
    }

    private Map<String, String> cell(int from, int to, boolean bandwidth) {
        if (from == to) {
            return Map.of("kind", "self", "text", "", "tip", "");
        }
        double behind = bandwidth
                ? analysis.typicalBandwidth() / links.megabytesPerSecond(from, to)
                : links.latencyNs(from, to) / analysis.typicalLatencyNs();
        String text =
                bandwidth ? Units.bandwidth(links.megabytesPerSecond(from, to)) : Units.time(links.latencyNs(from, to));
        // A shade for each factor of the square root of 2.
        int shade = Math.clamp((long) (2 * Math.log(behind) / Math.log(2)), 0, SHADES - 1);
        return Map.of(
                "kind",
                "shade" + shade,
                "text",
                size > MAX_WITH_TEXT ? "" : text,
                "tip",
                links.hosts().get(from) + " to " + links.hosts().get(to) + ": " + text);
    }
}
