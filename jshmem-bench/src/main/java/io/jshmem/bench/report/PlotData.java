package io.jshmem.bench.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The data that the page's script plots: the sizes of each benchmark, and for each size one cell per source. */
final class PlotData {
    private PlotData() {}

    /** Returns JSON that is safe inside a script element: it holds no {@code <}. */
    static String json(Comparison comparison) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        ArrayNode labels = root.putArray("labels");
        comparison.sources().forEach(source -> labels.add(source.label()));
        ArrayNode sweeps = root.putArray("sweeps");
        Map<String, ArrayNode> sizesByName = new HashMap<>();
        for (ComparisonRow line : comparison.lines()) {
            ResultRow first = line.first();
            String name = first.routine() + (first.type().isEmpty() ? "" : ", " + first.type()) + ", " + line.method();
            ArrayNode sizes = sizesByName.computeIfAbsent(
                    name,
                    _ -> sweeps.addObject()
                            .put("name", name)
                            .put("routine", first.routine())
                            .put("category", first.category())
                            .putArray("sizes"));
            ArrayNode cells = sizes.addObject().put("bytes", first.bytes()).putArray("cells");
            for (int source = 0; source < labels.size(); source++) {
                ResultRow row = line.cell(source);
                if (row == null || row.meanNs() == 0) {
                    cells.addNull();
                } else {
                    describe(row, cells.addObject());
                }
            }
        }
        addScaling(comparison, root.putArray("scaling"));
        return root.toString().replace("<", "\\u003c");
    }

    /** Adds a curve for each benchmark whose rows differ in their number of PEs, with one time per source at each. */
    private static void addScaling(Comparison comparison, ArrayNode curves) {
        Map<String, ArrayNode> pointsByName = new HashMap<>();
        for (ComparisonRow line : comparison.lines()) {
            ResultRow first = line.first();
            Double pes = first.figures().get(ResultRow.TEAM_SIZE);
            if (pes == null) {
                continue;
            }
            String name = first.routine() + (first.bytes() == 0 ? "" : ", " + Units.size(first.bytes()));
            ArrayNode times = pointsByName
                    .computeIfAbsent(
                            name, _ -> curves.addObject().put("name", name).putArray("points"))
                    .addObject()
                    .put("pes", pes)
                    .putArray("ns");
            for (int source = 0; source < comparison.sources().size(); source++) {
                ResultRow row = line.cell(source);
                times.add(row == null ? null : Double.valueOf(row.meanNs()));
            }
        }
    }

    private static void describe(ResultRow row, ObjectNode cell) {
        cell.put("ns", row.meanNs()).put("mb", row.megabytesPerSecond()).put("batch", row.batch());
        List<Percentile> points = row.percentiles();
        ResultRow.Spread spread = row.spread();
        if (points.isEmpty() && spread != null) {
            points = new ArrayList<>();
            if (spread.p50Ns() != null) {
                points.add(new Percentile(50, spread.p50Ns()));
            }
            if (spread.p99Ns() != null) {
                points.add(new Percentile(99, spread.p99Ns()));
            }
            points.add(new Percentile(100, spread.maxNs()));
        }
        ArrayNode percentiles = cell.putArray("percentiles");
        points.forEach(point -> percentiles.addArray().add(point.percent()).add(point.ns()));
    }
}
