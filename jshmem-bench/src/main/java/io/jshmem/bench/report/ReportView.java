package io.jshmem.bench.report;

import io.jshmem.bench.compare.Comparison;
import io.jshmem.bench.compare.ComparisonRow;
import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.RowColumns;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/** Turns a comparison into the plain values that the template prints. The template escapes all of them. */
final class ReportView {
    /** A longer table starts folded. */
    private static final int MAX_OPEN_ROWS = 24;

    private static final List<TableColumn<Skipped>> SKIPPED = List.of(
            TableColumn.text("routine", Skipped::routine),
            TableColumn.text("method", Skipped::method),
            TableColumn.text("reason", Skipped::reason));

    record Cell(String text, String value, String kind) {}

    record Table(String name, int count, boolean open, List<Cell> header, List<List<Cell>> rows) {}

    /** One category. */
    record Section(int number, String category, List<Object> maps, List<Table> tables) {}

    record Fact(String name, String fact) {}

    private final Comparison comparison;
    private final List<LabelledResults> sources;
    private final Map<String, Section> sections = new LinkedHashMap<>();

    ReportView(Comparison comparison) {
        this.comparison = comparison;
        this.sources = comparison.sources();
    }

    Map<String, Object> values() {
        Comparison.byCategory(comparison.shown())
                .forEach((category, lines) -> section(category)
                        .tables
                        .add(sources.size() == 1 ? detail("Rows", true, lines) : sideBySide(lines)));
        List<Table> skipped = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            String label = sources.get(source).label();
            Results results = sources.get(source).results();
            Comparison.byCategory(comparison.unpaired(source))
                    .forEach((category, lines) ->
                            section(category).tables.add(detail("Not paired: only in " + label, false, lines)));
            LinkMap links = results.links();
            if (links != null) {
                section("links").maps.add(HeatMap.values(sources.size() > 1 ? label + ": " : "", links));
            }
            if (!results.skipped().isEmpty()) {
                String name = sources.size() > 1 ? "Skipped by " + label : "Skipped";
                skipped.add(table(name, false, SKIPPED, results.skipped(), (_, _) -> ""));
            }
        }
        Map<String, Object> view = new Overview(comparison).values();
        view.put("sections", List.copyOf(sections.values()));
        view.put("skipped", skipped);
        view.put("sources", sources.stream().map(ReportView::environment).toList());
        return view;
    }

    private Section section(String category) {
        int number = sections.size();
        return sections.computeIfAbsent(
                category, _ -> new Section(number, category, new ArrayList<>(), new ArrayList<>()));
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

    private Table sideBySide(List<ComparisonRow> lines) {
        List<TableColumn<ComparisonRow>> columns = comparison.sideBySide("note");
        List<TableColumn<ComparisonRow>> ratios = columns.stream()
                .filter(column -> column.kind() == TableColumn.Kind.RATIO)
                .toList();
        return table(
                "Rows",
                true,
                columns,
                lines,
                (column, line) -> line.ratio(ratios.indexOf(column) + 1)
                        .map(ratio -> " " + Overview.kind(ratio))
                        .orElse(""));
    }

    /** Returns a table of lines that have one row each. */
    private static Table detail(String title, boolean open, List<ComparisonRow> lines) {
        List<TableColumn<ResultRow>> ofRow = new ArrayList<>(RowColumns.TIMES);
        ofRow.addAll(RowColumns.TIMES_OF_PES);
        ofRow.addAll(List.of(RowColumns.BATCH, RowColumns.BANDWIDTH));
        ofRow.addAll(RowColumns.CORES);
        ofRow.add(TableColumn.text("note", ReportView::note));
        List<TableColumn<ComparisonRow>> columns = ComparisonRow.nameColumns();
        ofRow.forEach(column -> columns.add(column.of(ComparisonRow::first)));
        return table(title, open, columns, lines, (_, _) -> "");
    }

    private static String note(ResultRow row) {
        StringJoiner note = new StringJoiner(", ");
        String remarks = row.isNoisy() && !row.note().contains("noisy")
                ? row.withRemark("noisy").note()
                : row.note();
        if (!remarks.isEmpty()) {
            note.add(remarks);
        }
        row.figures().forEach((name, value) -> {
            if (value != 0 && !RowColumns.shows(name)) {
                note.add(name + " " + Units.fourDigits(value));
            }
        });
        return note.toString();
    }

    /** Leaves out the columns that are empty. {@code style} gives a cell's further classes. */
    private static <T> Table table(
            String name,
            boolean open,
            List<TableColumn<T>> all,
            List<T> items,
            BiFunction<TableColumn<T>, T, String> style) {
        List<TableColumn<T>> columns = all.stream()
                .filter(column -> items.stream()
                        .anyMatch(item -> !column.text().apply(item).isEmpty()))
                .toList();
        List<Cell> header = columns.stream()
                .map(column -> new Cell(column.title(), "", alignment(column)))
                .toList();
        List<List<Cell>> rows = new ArrayList<>();
        for (T item : items) {
            rows.add(columns.stream()
                    .map(column -> new Cell(
                            column.text().apply(item),
                            Objects.toString(column.value().apply(item), ""),
                            alignment(column) + style.apply(column, item)))
                    .toList());
        }
        return new Table(name, rows.size(), open && rows.size() <= MAX_OPEN_ROWS, header, rows);
    }

    private static String alignment(TableColumn<?> column) {
        return column.kind() == TableColumn.Kind.TEXT ? "" : "number";
    }
}
