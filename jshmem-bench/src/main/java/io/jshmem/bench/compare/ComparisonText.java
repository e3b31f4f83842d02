package io.jshmem.bench.compare;

import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints a comparison for a terminal. The warnings and the score come last, so that they stay in view. */
public final class ComparisonText {

    private ComparisonText() {}

    /** Prints the sources, what has no partner, and the paired rows with their ratios. */
    public static void printRows(Comparison comparison, PrintWriter out) {

        printSources(comparison, out);
        printUnpaired(comparison, out);
        Comparison.byCategory(comparison.shown()).forEach((category, lines) -> {
            out.println();
            println(out, category);
            TextTable.lines(comparison.sideBySide(""), lines).forEach(line -> println(out, "  " + line));
        });
        out.flush();
    }

    /** Prints the warnings and the score. */
    public static void printSummary(Comparison comparison, PrintWriter out) {

        out.println();
        comparison.warnings().forEach(warning -> println(out, "Warning: " + warning));
        printScores(comparison, out);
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

    private static void println(PrintWriter out, String line) {
        out.println(printable(line).stripTrailing());
    }

    private static void printSources(Comparison comparison, PrintWriter out) {
        for (LabelledResults source : comparison.sources()) {
            Results results = source.results();
            println(
                    out,
                    source.label() + ": " + results.implementation()
                            + (results.pes() == 0 ? "" : ", " + Units.counted(results.pes(), "PE"))
                            + (results.transport().isEmpty() ? "" : ", " + results.transport())
                            + ", " + Units.counted(results.rows().size(), "row"));
        }
    }

    private static void printUnpaired(Comparison comparison, PrintWriter out) {
        List<LabelledResults> sources = comparison.sources();
        for (int source = 0; source < sources.size(); source++) {
            List<ComparisonRow> unpaired = comparison.unpaired(source);
            if (unpaired.isEmpty()) {
                continue;
            }
            out.println();
            println(out, "Not paired, only in " + sources.get(source).label() + " (method and bytes):");
            Map<String, Map<String, List<Long>>> routines = new LinkedHashMap<>();
            for (ComparisonRow line : unpaired) {
                routines.computeIfAbsent(line.first().routine(), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(line.method(), _ -> new ArrayList<>())
                        .add(line.first().bytes());
            }
            routines.forEach((routine, methods) -> println(
                    out,
                    "  " + routine + ": "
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

    private static void printScores(Comparison comparison, PrintWriter out) {
        List<LabelledResults> sources = comparison.sources();
        String first = sources.getFirst().label();
        println(
                out,
                "Times are the mean of one call."
                        + (sources.size() > 1 ? " A ratio above 1 means that " + first + " is faster." : ""));
        for (int source = 1; source < sources.size(); source++) {
            WinLossScore score = WinLossScore.of(comparison.lines(), source);
            println(
                    out,
                    first + " against " + sources.get(source).label() + ": "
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
                    println(out, "  " + method + ": geometric mean " + Units.ratio(part.geometricMean()));
                }
            }
        }
    }
}
