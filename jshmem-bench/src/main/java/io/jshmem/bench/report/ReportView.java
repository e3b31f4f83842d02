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
    private static final Map<String, String> EMPTY = cell("", "", "number");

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
        List<Map<String, String>> named = facts.entrySet().stream()
                .map(fact -> Map.of("name", fact.getKey(), "fact", fact.getValue()))
                .toList();
        return Map.of("label", source.label(), "facts", named);
    }

    private Map<String, Object> score(int source) {
        List<ComparisonRow> rated = comparison.lines().stream()
                .filter(line -> line.ratio(source).isPresent())
                .toList();
        List<Object> groups = new ArrayList<>();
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
        return Map.of(
                "label", sources.get(source).label(),
                "rated", !rated.isEmpty(),
                "groups", groups,
                "best", extremes(wins, source),
                "worst", extremes(losses, source));
    }

    private static Map<String, Object> tally(String name, WinLossScore score) {
        return Map.of(
                "name", name,
                "wins", score.wins(),
                "ties", score.ties(),
                "losses", score.losses(),
                "mean", Units.ratio(score.geometricMean()));
    }

    private static List<Map<String, String>> extremes(Stream<ComparisonRow> lines, int source) {
        return lines.limit(EXTREMES)
                .map(line -> Map.of(
                        "name", line.describe(),
                        "ratio", Units.ratio(line.ratio(source).orElseThrow())))
                .toList();
    }

    private Map<String, Object> sideBySide(String title, List<ComparisonRow> lines) {
        List<Map<String, String>> header = nameHeader();
        for (int source = 0; source < sources.size(); source++) {
            header.add(cell(sources.get(source).label(), "", "number"));
            if (source > 0) {
                header.add(cell("ratio", "", "number"));
            }
        }
        header.add(text("note"));
        List<List<Map<String, String>>> rows = new ArrayList<>();
        for (ComparisonRow line : lines) {
            List<Map<String, String>> cells = nameCells(line);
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
            rows.add(cells);
        }
        return table(title, header, rows);
    }

    private static Map<String, Object> detail(String title, List<ComparisonRow> lines, int source) {
        List<Map<String, String>> header = nameHeader();
        Stream.of("mean", "low", "high", "p50", "p99", "max", "batch", "bandwidth")
                .forEach(name -> header.add(cell(name, "", "number")));
        header.add(text("note"));
        List<List<Map<String, String>>> rows = new ArrayList<>();
        for (ComparisonRow line : lines) {
            ResultRow row = line.cell(source);
            if (row == null) {
                continue;
            }
            ResultRow.Spread spread = row.spread();
            List<Map<String, String>> cells = nameCells(line);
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
            rows.add(cells);
        }
        return table(title, header, rows);
    }

    private static Map<String, Object> skipped(String label, List<Skipped> skipped) {
        return table(
                "Skipped by " + label,
                List.of(text("routine"), text("method"), text("reason")),
                skipped.stream()
                        .map(row -> List.of(text(row.routine()), text(row.method()), text(row.reason())))
                        .toList());
    }

    private static Map<String, Object> table(
            String title, List<Map<String, String>> header, List<List<Map<String, String>>> rows) {
        List<Map<String, Object>> wrapped = rows.stream()
                .map(cells -> Map.<String, Object>of("cells", cells))
                .toList();
        return Map.of("name", title, "count", rows.size(), "header", header, "rows", wrapped);
    }

    private static List<Map<String, String>> nameHeader() {
        return new ArrayList<>(List.of(text("routine"), text("type"), text("method"), cell("size", "", "number")));
    }

    private static List<Map<String, String>> nameCells(ComparisonRow line) {
        ResultRow row = line.first();
        return new ArrayList<>(List.of(
                text(row.routine()),
                text(line.types()),
                text(line.method()),
                number((double) row.bytes(), _ -> row.bytes() == 0 ? "" : Units.size(row.bytes()))));
    }

    private static Map<String, String> ratio(OptionalDouble known) {
        if (known.isEmpty()) {
            return EMPTY;
        }
        double ratio = known.getAsDouble();
        String outcome = WinLossScore.isWin(ratio) ? " win" : WinLossScore.isLoss(ratio) ? " loss" : "";
        return cell(Units.ratio(ratio), Double.toString(ratio), "number" + outcome);
    }

    private static Map<String, String> time(@Nullable Double ns) {
        return ns == null ? EMPTY : number(ns, Units::time);
    }

    private static Map<String, String> whole(long value) {
        return cell(Long.toString(value), Long.toString(value), "number");
    }

    private static Map<String, String> number(double value, DoubleFunction<String> format) {
        return cell(format.apply(value), Double.toString(value), "number");
    }

    private static Map<String, String> text(String text) {
        return cell(text, "", "");
    }

    private static Map<String, String> cell(String text, String value, String kind) {
        return Map.of("text", text, "value", value, "kind", kind);
    }
}
