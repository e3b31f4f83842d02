package io.jshmem.bench.report;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.compare.WinLossScore;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.RowColumns;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a comparison into the plain values that the template prints. The template escapes all of them. */
final class ReportView {
    private static final int EXTREMES = 5;
    private static final List<TableColumn<Skipped>> SKIPPED = List.of(
            TableColumn.text("routine", Skipped::routine),
            TableColumn.text("method", Skipped::method),
            TableColumn.text("reason", Skipped::reason));

    record Cell(String text, String value, String kind) {}

    record Table(String name, int count, List<Cell> header, List<List<Cell>> rows) {}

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
        List<Object> maps = new ArrayList<>();
        Comparison.byCategory(comparison.shown())
                .forEach((category, lines) -> tables.add(
                        sources.size() == 1
                                ? detail(category, lines)
                                : table(category, comparison.sideBySide("note"), lines)));
        for (int source = 0; source < sources.size(); source++) {
            String label = sources.get(source).label();
            if (source > 0) {
                scores.add(score(source));
            }
            List<ComparisonRow> unpaired = comparison.unpaired(source);
            if (!unpaired.isEmpty()) {
                tables.add(detail("Not paired: only in " + label, unpaired));
            }
            LinkMap links = sources.get(source).results().links();
            if (links != null) {
                maps.add(HeatMap.values(label, links));
            }
            List<Skipped> skipped = sources.get(source).results().skipped();
            if (!skipped.isEmpty()) {
                tables.add(table("Skipped by " + label, SKIPPED, skipped));
            }
        }
        view.put("maps", maps);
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
        List<Extreme> best = extremes(rising.reversed(), source, WinLossScore::isWin);
        List<Extreme> worst = extremes(rising, source, WinLossScore::isLoss);
        return new Scoreboard(sources.get(source).label(), !rated.isEmpty(), groups, best, worst);
    }

    private static Tally tally(String name, WinLossScore score) {
        return new Tally(name, score, Units.ratio(score.geometricMean()));
    }

    private static List<Extreme> extremes(List<ComparisonRow> lines, int source, DoublePredicate outcome) {
        return lines.stream()
                .filter(line -> outcome.test(line.ratio(source).orElseThrow()))
                .limit(EXTREMES)
                .map(line -> new Extreme(
                        line.describe(), Units.ratio(line.ratio(source).orElseThrow())))
                .toList();
    }

    /** Returns a table of lines that have one row each. */
    private static Table detail(String title, List<ComparisonRow> lines) {
        List<TableColumn<ResultRow>> ofRow = new ArrayList<>(RowColumns.TIMES);
        ofRow.addAll(List.of(RowColumns.BATCH, RowColumns.BANDWIDTH, TableColumn.text("note", ReportView::note)));
        List<TableColumn<ComparisonRow>> columns = ComparisonRow.nameColumns();
        ofRow.forEach(column -> columns.add(column.of(ComparisonRow::first)));
        return table(title, columns, lines);
    }

    private static String note(ResultRow row) {
        StringBuilder note = new StringBuilder(row.note());
        row.figures().forEach((name, value) -> note.append(" " + name + "=" + Units.fourDigits(value)));
        return note.toString().strip();
    }

    private static <T> Table table(String name, List<TableColumn<T>> columns, List<T> items) {
        List<Cell> header = columns.stream()
                .map(column -> cell(column, column.title(), null))
                .toList();
        List<List<Cell>> rows = new ArrayList<>();
        for (T item : items) {
            rows.add(columns.stream()
                    .map(column -> cell(
                            column, column.text().apply(item), column.value().apply(item)))
                    .toList());
        }
        return new Table(name, rows.size(), header, rows);
    }

    private static Cell cell(TableColumn<?> column, String text, @Nullable Number value) {
        double ratio = column.kind() == TableColumn.Kind.RATIO && value != null ? value.doubleValue() : 1;
        String outcome = WinLossScore.isWin(ratio) ? " win" : WinLossScore.isLoss(ratio) ? " loss" : "";
        return new Cell(
                text, Objects.toString(value, ""), column.kind() == TableColumn.Kind.TEXT ? "" : "number" + outcome);
    }
}
