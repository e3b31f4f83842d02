package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The repeated runs of one row. A file may hold millions, so a run with only a mean is stored as one double. */
final class RepeatedRuns {
    private static final double[] NONE = {};

    private final ResultRow first;
    private double[] laterMeans = NONE;
    private int later;
    private @Nullable List<ResultRow> laterDetailed;

    RepeatedRuns(ResultRow first) {
        this.first = first;
    }

    boolean isRepeated() {
        return later > 0;
    }

    RepeatedRuns add(ResultRow run) {
        addMean(run.meanNs());
        addDetail(run);
        return this;
    }

    RepeatedRuns addAll(RepeatedRuns other) {
        add(other.first);
        Arrays.stream(other.laterMeans, 0, other.later).forEach(this::addMean);
        if (other.laterDetailed != null) {
            other.laterDetailed.forEach(this::addDetail);
        }
        return this;
    }

    /** Returns the middle run, or the mean of the middle two. A time below the clock counts only when all are. */
    ResultRow median() {
        if (later == 0) {
            return first;
        }
        double[] means = Arrays.copyOf(laterMeans, later + 1);
        means[later] = first.meanNs();
        double[] timed = Arrays.stream(means).filter(ns -> ns > 0).sorted().toArray();
        if (timed.length == 0) {
            return first;
        }
        double ns = (timed[timed.length / 2] + timed[(timed.length - 1) / 2]) / 2;
        ResultRow nearest = detailed()
                .min(Comparator.comparingDouble(run -> Math.abs(run.meanNs() - ns)))
                .orElseThrow();
        ResultRow middle = nearest.meanNs() == ns ? nearest : retimed(nearest, ns);
        List<ResultRow> withRanges = detailed()
                .filter(run -> !run.spread().equals(ResultRow.Spread.NONE))
                .toList();
        if (!withRanges.isEmpty()) {
            middle = middle.withInterval(
                    withRanges.stream().mapToDouble(ResultRow::lowNs).reduce(timed[0], Math::min),
                    withRanges.stream().mapToDouble(ResultRow::highNs).reduce(timed[timed.length - 1], Math::max));
        }
        return middle.withRemark("median of " + timed.length + " runs");
    }

    private Stream<ResultRow> detailed() {
        return Stream.concat(Stream.of(first), Stream.ofNullable(laterDetailed).flatMap(List::stream));
    }

    /** Returns a row with another time and no samples. It keeps the run's note and figures, with rates scaled to that time. */
    private static ResultRow retimed(ResultRow run, double ns) {
        ResultRow row = ResultRow.of(run.category(), run.routine(), run.type(), run.method(), run.bytes(), ns)
                .withStride(run.stride())
                .withNote(run.note());
        for (Map.Entry<String, Double> figure : run.figures().entrySet()) {
            double scale = figure.getKey().endsWith("_per_s") ? run.meanNs() / ns : 1;
            row = row.withFigure(figure.getKey(), figure.getValue() * scale);
        }
        return row;
    }

    private void addMean(double ns) {
        if (later == laterMeans.length) {
            laterMeans = Arrays.copyOf(laterMeans, 2 * later + 1);
        }
        laterMeans[later++] = ns;
    }

    private void addDetail(ResultRow run) {
        if (!run.spread().equals(ResultRow.Spread.NONE) || !run.figures().isEmpty()) {
            laterDetailed = laterDetailed == null ? new ArrayList<>() : laterDetailed;
            laterDetailed.add(run);
        }
    }
}
