package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Prints a comparison for a terminal. The verdict comes last, where it stays in view. */
public final class ComparisonText {
    private static final int NAME_COLUMNS = 3;

    private final Comparison comparison;
    private final List<Source> sources;
    private final PrintWriter out;

    private ComparisonText(Comparison comparison, PrintWriter out) {
        this.comparison = comparison;
        this.sources = comparison.sources();
        this.out = out;
    }

    /** Prints the sources, what has no partner, the paired rows with their ratios, the score and the warnings. */
    public static void print(Comparison comparison, PrintWriter out) {
        ComparisonText text = new ComparisonText(comparison, out);
        text.printSources();
        text.printUnpaired();
        Comparison.byCategory(comparison.shown()).forEach(text::printTable);
        text.printScores();
        comparison.warnings().forEach(warning -> text.println("Warning: " + warning));
        out.flush();
    }

    /** Keeps a file's text from steering the terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "?");
    }

    private void println(String line) {
        out.println(printable(line).stripTrailing());
    }

    private void printSources() {
        for (Source source : sources) {
            Results results = source.results();
            println(source.label() + ": " + results.implementation()
                    + (results.pes() == 0 ? "" : ", " + results.pes() + (results.pes() == 1 ? " PE" : " PEs"))
                    + (results.transport().isEmpty() ? "" : ", " + results.transport())
                    + ", " + results.rows().size() + (results.rows().size() == 1 ? " row" : " rows"));
        }
    }

    private void printUnpaired() {
        for (int source = 0; source < sources.size(); source++) {
            List<Line> unpaired = comparison.unpaired(source);
            if (unpaired.isEmpty()) {
                continue;
            }
            println("");
            println("Not paired, only in " + sources.get(source).label() + " (method and bytes):");
            Map<String, Map<String, List<Long>>> routines = new LinkedHashMap<>();
            for (Line line : unpaired) {
                routines.computeIfAbsent(line.first().routine(), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(line.method(), _ -> new ArrayList<>())
                        .add(line.first().bytes());
            }
            routines.forEach((routine, methods) -> println("  " + routine + ": "
                    + methods.entrySet().stream()
                            .map(method -> method.getKey() + sizes(method.getValue()))
                            .collect(Collectors.joining("; "))));
        }
    }

    private static String sizes(List<Long> all) {
        List<Long> sizes = all.stream().distinct().sorted().toList();
        if (sizes.size() > 3) {
            return " " + sizes.size() + " sizes from " + sizes.getFirst() + " to " + sizes.getLast();
        }
        return sizes.getLast() == 0
                ? ""
                : sizes.stream().map(String::valueOf).collect(Collectors.joining(", ", " ", ""));
    }

    private void printTable(String category, List<Line> lines) {
        List<List<String>> table = new ArrayList<>();
        table.add(new ArrayList<>(List.of("routine", "type", "method", "bytes")));
        for (Line line : lines) {
            ResultRow row = line.first();
            table.add(new ArrayList<>(List.of(row.routine(), line.types(), line.method(), Long.toString(row.bytes()))));
        }
        for (int source = 0; source < sources.size(); source++) {
            addColumns(source, lines, table);
        }
        int[] widths = new int[table.getFirst().size()];
        for (List<String> cells : table) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], cells.get(column).length());
            }
        }
        println("");
        println(category);
        for (List<String> cells : table) {
            StringBuilder text = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = cells.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                text.append("  ").append(column < NAME_COLUMNS ? cell + padding : padding + cell);
            }
            println(text.toString());
        }
    }

    private void addColumns(int source, List<Line> lines, List<List<String>> table) {
        if (lines.stream().allMatch(line -> line.cell(source) == null)) {
            return;
        }
        table.getFirst().add(sources.get(source).label() + " ns");
        if (source > 0) {
            table.getFirst().add("ratio");
        }
        for (int index = 0; index < lines.size(); index++) {
            ResultRow row = lines.get(index).cell(source);
            OptionalDouble ratio = lines.get(index).ratio(source);
            table.get(index + 1).add(row == null ? "-" : Figures.nanoseconds(row.meanNs()));
            if (source > 0) {
                table.get(index + 1).add(ratio.isPresent() ? Figures.ratio(ratio.getAsDouble()) : "-");
            }
        }
    }

    private void printScores() {
        println("");
        String first = sources.getFirst().label();
        println("Times are the mean of one call."
                + (sources.size() > 1 ? " A ratio above 1 means that " + first + " is faster." : ""));
        for (int source = 1; source < sources.size(); source++) {
            Score score = Score.of(comparison.lines(), source);
            println(first + " against " + sources.get(source).label() + ": "
                    + (score.rows() == 0
                            ? "no rows to compare; a pair needs the same routine, method and size"
                            : "%d faster, %d within 5%%, %d slower; geometric mean %s"
                                    .formatted(
                                            score.wins(),
                                            score.ties(),
                                            score.losses(),
                                            Figures.ratio(score.geometricMean()))));
        }
    }
}
