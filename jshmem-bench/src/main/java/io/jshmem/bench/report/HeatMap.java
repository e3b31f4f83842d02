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

    record Cell(String kind, String text, String tip) {}

    record Row(String host, List<Cell> cells) {}

    record Grid(String name, String density, List<String> hosts, List<Row> rows) {}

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
        List<Grid> grids = List.of(map.grid("Bandwidth of puts", true), map.grid("Time of a get", false));
        return Map.of("label", label, "grids", grids);
    }

    private Grid grid(String title, boolean bandwidth) {
        String typical =
                bandwidth ? Units.bandwidth(analysis.typicalBandwidth()) : Units.time(analysis.typicalLatencyNs());
        List<Row> rows =
                IntStream.range(0, size).mapToObj(from -> row(from, bandwidth)).toList();
        return new Grid(title + "; typically " + typical, size > MAX_WITH_TEXT ? "dense" : "", links.hosts(), rows);
    }

    private Row row(int from, boolean bandwidth) {
        List<Cell> cells = IntStream.range(0, size)
                .mapToObj(to -> cell(from, to, bandwidth))
                .toList();
        return new Row(links.hosts().get(from), cells);
    }

    private Cell cell(int from, int to, boolean bandwidth) {
        if (from == to) {
            return new Cell("self", "", "");
        }
        double behind = bandwidth
                ? analysis.typicalBandwidth() / links.megabytesPerSecond(from, to)
                : links.latencyNs(from, to) / analysis.typicalLatencyNs();
        String text =
                bandwidth ? Units.bandwidth(links.megabytesPerSecond(from, to)) : Units.time(links.latencyNs(from, to));
        // A shade for each factor of the square root of 2. Only a slow link gets a dark one.
        int shade =
                Math.clamp((long) (2 * Math.log(behind) / Math.log(2)), 0, analysis.isSlow(from, to) ? SHADES - 1 : 1);
        String tip = links.hosts().get(from) + " to " + links.hosts().get(to) + ": " + text;
        return new Cell("shade" + shade, size > MAX_WITH_TEXT ? "" : text, tip);
    }
}
