package io.jshmem.bench.compare;

import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Prints a comparison for a terminal. The warnings and the score come last, so that they stay in view. */
public final class ComparisonText {
    private static final int NAME_COLUMNS = 3;

    private final Comparison comparison;
    private final List<LabelledResults> sources;
    private final PrintWriter out;

    private ComparisonText(Comparison comparison, PrintWriter out) {
        this.comparison = comparison;
        this.sources = comparison.sources();
        this.out = out;
    }

    /** Prints the sources, what has no partner, and the paired rows with their ratios. */
    public static void printRows(Comparison comparison, PrintWriter out) {
        ComparisonText text = new ComparisonText(comparison, out);
        text.printSources();
        text.printUnpaired();
        Comparison.byCategory(comparison.shown()).forEach(text::printTable);
        out.flush();
    }

    /** Prints the warnings and the score. */
    public static void printSummary(Comparison comparison, PrintWriter out) {
        ComparisonText text = new ComparisonText(comparison, out);
        text.println("");
        comparison.warnings().forEach(warning -> text.println("Warning: " + warning));
        text.printScores();
        out.flush();
    }

    /** Replaces control characters, so that text from a file cannot send escape sequences to the terminal. */
    static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int at = 0; at < characters.length; at++) {
            characters[at] = Character.isISOControl(characters[at]) ? '?' : characters[at];
        }
        return new String(characters);
    }

    private void println(String line) {
        out.println(printable(line).stripTrailing());
    }

    private void printSources() {
        for (LabelledResults source : sources) {
            Results results = source.results();
            println(source.label() + ": " + results.implementation()
                    + (results.pes() == 0 ? "" : ", " + results.pes() + (results.pes() == 1 ? " PE" : " PEs"))
                    + (results.transport().isEmpty() ? "" : ", " + results.transport())
                    + ", " + results.rows().size() + (results.rows().size() == 1 ? " row" : " rows"));
        }
    }

    private void printUnpaired() {
        for (int source = 0; source < sources.size(); source++) {
            List<ComparisonRow> unpaired = comparison.unpaired(source);
            if (unpaired.isEmpty()) {
                continue;
            }
            println("");
            println("Not paired, only in " + sources.get(source).label() + " (method and bytes):");
            Map<String, Map<String, List<Long>>> routines = new LinkedHashMap<>();
            for (ComparisonRow line : unpaired) {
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

    private void printTable(String category, List<ComparisonRow> lines) {
        List<String> titles = new ArrayList<>(List.of("routine", "type", "method", "size"));
        for (int source = 0; source < sources.size(); source++) {
            titles.add(sources.get(source).label());
            titles.add("ratio");
        }
        titles.add("");
        println("");
        println(category);
        TextTable.print(
                titles,
                lines,
                this::cells,
                column -> column < NAME_COLUMNS || column == titles.size() - 1,
                line -> println("  " + line));
    }

    private List<String> cells(ComparisonRow line) {
        ResultRow first = line.first();
        List<String> cells = new ArrayList<>(List.of(
                first.routine(), line.types(), line.method(), first.bytes() == 0 ? "" : Units.size(first.bytes())));
        boolean noisy = false;
        for (int source = 0; source < sources.size(); source++) {
            ResultRow row = line.cell(source);
            OptionalDouble ratio = line.ratio(source);
            cells.add(row == null ? "" : Units.time(row.meanNs()));
            cells.add(ratio.isPresent() ? Units.ratio(ratio.getAsDouble()) : "");
            noisy |= row != null && row.isNoisy();
        }
        cells.add(noisy ? "noisy" : "");
        return cells;
    }

    private void printScores() {
        String first = sources.getFirst().label();
        println("Times are the mean of one call."
                + (sources.size() > 1 ? " A ratio above 1 means that " + first + " is faster." : ""));
        for (int source = 1; source < sources.size(); source++) {
            WinLossScore score = WinLossScore.of(comparison.lines(), source);
            println(first + " against " + sources.get(source).label() + ": "
                    + (score.rows() == 0
                            ? "no rows to compare, so no geometric mean; a pair needs the same routine, method and size"
                            : "%d faster, %d within 5%%, %d slower; geometric mean %s"
                                    .formatted(
                                            score.wins(),
                                            score.ties(),
                                            score.losses(),
                                            Units.ratio(score.geometricMean()))));
            for (String method : List.of(MethodNames.FRESH_KERNEL, MethodNames.WHOLE_COMMAND)) {
                WinLossScore part = WinLossScore.of(
                        comparison.lines().stream()
                                .filter(line -> line.method().startsWith(method))
                                .toList(),
                        source);
                if (part.rows() > 0) {
                    println("  " + method + ": geometric mean " + Units.ratio(part.geometricMean()));
                }
            }
        }
    }
}
