package io.jshmem.bench.report;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.compare.WinLossScore;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a comparison into the plain values that the template prints. The template escapes all of them. */
final class ReportView {
    private static final int EXTREMES = 5;
    private static final Cell EMPTY = new Cell("", "", "number");

    record Cell(String text, String value, String kind) {}

    record Row(List<Cell> cells) {}

    record Table(String name, List<Cell> header, List<Row> rows) {
        public int count() {
            return rows.size();
        }
    }

    record Tally(String name, WinLossScore score, String mean) {}

    record Fact(String name, String fact) {}

    record Extreme(String name, String ratio) {}

    record Scoreboard(String label, boolean rated, List<Tally> groups, List<Extreme> best, List<Extreme> worst) {}

    private final Comparison comparison;
    private final List<LabelledResults> sources;

    ReportView(Comparison comparison) {
        this.comparison = comparison;
        this.sources = comparison.sources();
    }

    Map<String, Object> values() {
        Map<String, Object> view = new HashMap<>();
        view.put("title", sources.stream().map(LabelledResults::label).collect(Collectors.joining(" against ")));
        view.put("first", sources.getFirst().label());
        view.put("compared", sources.size() > 1);
        view.put("warnings", comparison.warnings());
        view.put("sources", sources.stream().map(ReportView::environment).toList());
        List<Object> scores = new ArrayList<>();
        List<Object> tables = new ArrayList<>();
        Comparison.byCategory(comparison.shown())
                .forEach((category, lines) ->
                        tables.add(sources.size() == 1 ? detail(category, lines, 0) : sideBySide(category, lines)));
        for (int source = 0; source < sources.size(); source++) {
            String label = sources.get(source).label();
            if (source > 0) {
                scores.add(score(source));
            }
            List<ComparisonRow> unpaired = comparison.unpaired(source);
            if (!unpaired.isEmpty()) {
                tables.add(detail("Not paired: only in " + label, unpaired, source));
            }
            List<Skipped> skipped = sources.get(source).results().skipped();
            if (!skipped.isEmpty()) {
                tables.add(skipped(label, skipped));
            }
        }
        view.put(
                "maps",
                sources.stream()
                        .flatMap(source -> Stream.ofNullable(source.results().links())
                                .map(links -> HeatMap.values(source.label(), links)))
                        .toList());
        view.put("scores", scores);
        view.put("tables", tables);
        return view;
    }

    private static Map<String, Object> environment(LabelledResults source) {
        Results results = source.results();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("implementation", results.implementation());
        facts.put("PEs", results.pes() == 0 ? "not given" : Integer.toString(results.pes()));
        facts.put("transport", results.transport().isEmpty() ? "not given" : results.transport());
        results.environment().forEach(facts::putIfAbsent);
        List<Fact> named = new ArrayList<>();
        facts.forEach((name, fact) -> named.add(new Fact(name, fact)));
        return Map.of("label", source.label(), "facts", named);
    }

    private Scoreboard score(int source) {
        List<ComparisonRow> rated = comparison.lines().stream()
                .filter(line -> line.ratio(source).isPresent())
                .toList();
        List<Tally> groups = new ArrayList<>();
        groups.add(tally("all", WinLossScore.of(rated, source)));
        Comparison.byCategory(rated)
                .forEach((category, lines) -> groups.add(tally(category, WinLossScore.of(lines, source))));
        List<ComparisonRow> rising = rated.stream()
                .sorted(Comparator.comparingDouble(line -> line.ratio(source).orElseThrow()))
                .toList();
        Stream<ComparisonRow> wins = rising.reversed().stream()
                .filter(line -> WinLossScore.isWin(line.ratio(source).orElseThrow()));
        Stream<ComparisonRow> losses = rising.stream()
                .filter(line -> WinLossScore.isLoss(line.ratio(source).orElseThrow()));
        String label = sources.get(source).label();
        return new Scoreboard(label, !rated.isEmpty(), groups, extremes(wins, source), extremes(losses, source));
    }

    private static Tally tally(String name, WinLossScore score) {
        return new Tally(name, score, Units.ratio(score.geometricMean()));
    }

    private static List<Extreme> extremes(Stream<ComparisonRow> lines, int source) {
        return lines.limit(EXTREMES)
                .map(line -> new Extreme(
                        line.describe(), Units.ratio(line.ratio(source).orElseThrow())))
                .toList();
    }

    private Table sideBySide(String title, List<ComparisonRow> lines) {
        List<Cell> header = nameHeader();
        for (int source = 0; source < sources.size(); source++) {
            header.add(new Cell(sources.get(source).label(), "", "number"));
            if (source > 0) {
                header.add(new Cell("ratio", "", "number"));
            }
        }
        header.add(text("note"));
        List<Row> rows = new ArrayList<>();
        for (ComparisonRow line : lines) {
            List<Cell> cells = nameCells(line);
            boolean noisy = false;
            for (int source = 0; source < sources.size(); source++) {
                ResultRow row = line.cell(source);
                cells.add(time(row == null ? null : row.meanNs()));
                if (source > 0) {
                    cells.add(ratio(line.ratio(source)));
                }
                noisy |= row != null && row.isNoisy();
            }
            cells.add(text(noisy ? "noisy" : ""));
            rows.add(new Row(cells));
        }
        return new Table(title, header, rows);
    }

    private static Table detail(String title, List<ComparisonRow> lines, int source) {
        List<Cell> header = nameHeader();
        Stream.of("mean", "low", "high", "p50", "p99", "max", "batch", "bandwidth")
                .forEach(name -> header.add(new Cell(name, "", "number")));
        header.add(text("note"));
        List<Row> rows = new ArrayList<>();
        for (ComparisonRow line : lines) {
            ResultRow row = line.cell(source);
            if (row == null) {
                continue;
            }
            ResultRow.Spread spread = row.spread();
            List<Cell> cells = nameCells(line);
            cells.add(time(row.meanNs()));
            cells.add(time(row.interval() == null ? null : row.lowNs()));
            cells.add(time(row.interval() == null ? null : row.highNs()));
            cells.add(time(spread == null ? null : spread.p50Ns()));
            cells.add(time(spread == null ? null : spread.p99Ns()));
            cells.add(time(spread == null ? null : spread.maxNs()));
            cells.add(row.batch() == 0 ? EMPTY : whole(row.batch()));
            cells.add(row.megabytesPerSecond() == 0 ? EMPTY : number(row.megabytesPerSecond(), Units::bandwidth));
            StringBuilder note = new StringBuilder(row.note());
            row.figures().forEach((name, value) -> note.append(" " + name + "=" + Units.fourDigits(value)));
            cells.add(text(note.toString().strip()));
            rows.add(new Row(cells));
        }
        return new Table(title, header, rows);
    }

    private static Table skipped(String label, List<Skipped> skipped) {
        return new Table(
                "Skipped by " + label,
                List.of(text("routine"), text("method"), text("reason")),
                skipped.stream()
                        .map(row -> new Row(List.of(text(row.routine()), text(row.method()), text(row.reason()))))
                        .toList());
    }

    private static List<Cell> nameHeader() {
        return new ArrayList<>(List.of(text("routine"), text("type"), text("method"), new Cell("size", "", "number")));
    }

    private static List<Cell> nameCells(ComparisonRow line) {
        ResultRow row = line.first();
        return new ArrayList<>(List.of(
                text(row.routine()),
                text(line.types()),
                text(line.method()),
                number((double) row.bytes(), _ -> row.bytes() == 0 ? "" : Units.size(row.bytes()))));
    }

    private static Cell ratio(OptionalDouble known) {
        if (known.isEmpty()) {
            return EMPTY;
        }
        double ratio = known.getAsDouble();
        String outcome = WinLossScore.isWin(ratio) ? " win" : WinLossScore.isLoss(ratio) ? " loss" : "";
        return new Cell(Units.ratio(ratio), Double.toString(ratio), "number" + outcome);
    }

    private static Cell time(@Nullable Double ns) {
        return ns == null ? EMPTY : number(ns, Units::time);
    }

    private static Cell whole(long value) {
        return new Cell(Long.toString(value), Long.toString(value), "number");
    }

    private static Cell number(double value, DoubleFunction<String> format) {
        return new Cell(format.apply(value), Double.toString(value), "number");
    }

    private static Cell text(String text) {
        return new Cell(text, "", "");
    }
}
