package io.jshmem.bench.report;

import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.LinkVerdict;
import io.jshmem.bench.result.Units;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The values of a source's two maps of links, for the template. A cell's shade says how far it is behind the usual link. */
final class HeatMap {
    /** With more hosts the cells are too small for text, which a pointer on them still shows. */
    private static final int MAX_WITH_TEXT = 12;

    private static final int SHADES = 6;

    private final LinkMap links;
    private final LinkVerdict verdict;
    private final int size;

    private HeatMap(LinkMap links) {
        this.links = links;
        this.verdict = new LinkVerdict(links);
        this.size = links.hosts().size();
    }

    static Map<String, Object> values(String label, LinkMap links) {
        HeatMap map = new HeatMap(links);
        return Map.of(
                "label",
                label,
                "findings",
                map.verdict.findings(),
                "grids",
                List.of(map.grid("Bandwidth of puts", true), map.grid("Time of a get", false)));
    }

    private Map<String, Object> grid(String title, boolean bandwidth) {
        return Map.of(
                "name",
                title + "; usually "
                        + (bandwidth
                                ? Units.bandwidth(verdict.usualBandwidth())
                                : Units.time(verdict.usualLatencyNs())),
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
                ? verdict.usualBandwidth() / links.megabytesPerSecond(from, to)
                : links.latencyNs(from, to) / verdict.usualLatencyNs();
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
