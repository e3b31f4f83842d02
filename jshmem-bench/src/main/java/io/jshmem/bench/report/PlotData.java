package io.jshmem.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The data that the page's script plots: the sizes of each benchmark, and for each size one cell per source. */
record PlotData(List<String> labels, Collection<Sweep> sweeps, Collection<Curve> scaling) {
    record Sweep(String name, String routine, String category, List<Size> sizes) {}

    record Size(long bytes, List<@Nullable Cell> cells) {}

    record Cell(double ns, double mb, long batch, boolean noisy, List<Percentile> percentiles) {}

    /** A benchmark whose rows differ in their number of PEs, with one cell per source at each. */
    record Curve(String name, String category, List<Point> points) {}

    record Point(double pes, List<@Nullable Cell> cells) {}

    /** Returns JSON that is safe inside a script element: it holds no {@code <}. */
    static String json(Comparison comparison) throws IOException {
        List<String> labels =
                comparison.sources().stream().map(LabelledResults::label).toList();
        Map<String, Sweep> sweeps = new LinkedHashMap<>();
        Map<String, Curve> curves = new LinkedHashMap<>();
        for (ComparisonRow line : comparison.lines()) {
            ResultRow first = line.first();
            String sweep = first.routine() + (first.type().isEmpty() ? "" : ", " + first.type()) + ", " + line.method();
            List<@Nullable Cell> cells = new ArrayList<>();
            for (int source = 0; source < labels.size(); source++) {
                cells.add(cell(line.cell(source)));
            }
            sweeps.computeIfAbsent(sweep, _ -> new Sweep(sweep, first.routine(), first.category(), new ArrayList<>()))
                    .sizes
                    .add(new Size(first.bytes(), cells));
            Double pes = first.figures().get(ResultRow.TEAM_SIZE);
            if (pes != null) {
                String curve = first.routine() + (first.bytes() == 0 ? "" : ", " + Units.size(first.bytes()));

                curves.computeIfAbsent(curve, _ -> new Curve(curve, first.category(), new ArrayList<>()))
                        .points
                        .add(new Point(pes, cells));
            }
        }
        PlotData data = new PlotData(labels, sweeps.values(), curves.values());
        return new ObjectMapper().writeValueAsString(data).replace("<", "\\u003c");
    }

    private static @Nullable Cell cell(@Nullable ResultRow row) {
        if (row == null || row.meanNs() == 0) {
            return null;
        }
        ResultRow.Spread spread = row.spread();
        List<Percentile> points = new ArrayList<>(spread.percentiles());
        if (points.isEmpty()) {
            Optional.ofNullable(spread.p50Ns()).ifPresent(ns -> points.add(new Percentile(50, ns)));
            Optional.ofNullable(spread.p99Ns()).ifPresent(ns -> points.add(new Percentile(99, ns)));
            Optional.ofNullable(spread.maxNs()).ifPresent(ns -> points.add(new Percentile(100, ns)));
        }
        return new Cell(row.meanNs(), row.megabytesPerSecond(), row.batch(), row.isNoisy(), points);
    }
}
