package io.jshmem.bench.compare;

import io.jshmem.bench.compare.Ratio.Outcome;
import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.Reliability;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints a comparison for a terminal. */
public final class ComparisonText {
    /** With more rows than this, the start of the output has left the screen. */
    private static final int SCREEN_ROWS = 20;

    private final Comparison comparison;
    private final List<LabelledResults> sources;
    private final PrintWriter out;

    public ComparisonText(Comparison comparison, PrintWriter out) {
        this.comparison = comparison;
        this.sources = comparison.sources();
        this.out = out;
    }

    /** Prints the result, the rows, and what has no partner: as a count, or with {@code listsUnpaired} by name. */
    void print(boolean listsUnpaired) {
        printResult();
        out.println();
        sources.forEach(this::printSource);
        printRows();
        if (listsUnpaired) {
            listUnpaired();
        } else {
            countUnpaired(" --unpaired lists them.");
        }
        if (comparison.shown().size() > SCREEN_ROWS && sources.size() > 1) {
            out.println();
            comparison.others().forEach(this::printScore);
        }
        out.flush();
    }

    /** Prints the scores with the largest wins and losses, the links that changed, and the warnings. */
    public void printResult() {
        comparison.others().forEach(source -> {
            printScore(source);
            printPrograms(source);
            WinLossScore score = new WinLossScore(comparison.lines(), source);
            printLargest("wins", score.largest(Outcome.FASTER));
            printLargest("losses", score.largest(Outcome.SLOWER));
            comparison.linkChanges(source).forEach(change -> println("  Links: " + change));
        });
        comparison.warnings().forEach(warning -> println("Warning: " + warning));
        out.flush();
    }

    /** Prints a source, and says so if its figures are doubtful. */
    public void printSource(LabelledResults source) {
        Results results = source.results();
        println(source.label() + ": " + results.implementation()
                + (results.pes() == 0 ? "" : ", " + Units.counted(results.pes(), "PE"))
                + (results.transport().isEmpty() ? "" : ", " + results.transport())
                + ", " + Units.counted(results.rows().size(), "row"));
        Reliability reliability = Reliability.of(results);
        if (reliability.doubtful()) {
            println("  " + reliability.text());
        }
    }

    /** Prints the paired rows with their ratios. */
    public void printRows() {
        println("Times are the mean of one call."
                + (sources.size() > 1
                        ? " A ratio above 1 means that " + sources.getFirst().label() + " is faster."
                        : ""));
        Comparison.byCategory(comparison.shown()).forEach((category, lines) -> {
            out.println();
            println(category);
            TextTable.lines(comparison.sideBySide(""), lines).forEach(line -> out.println(printable("  " + line)));
        });
    }

    /** Prints how many rows have no partner, if any, followed by {@code advice}. */
    public void countUnpaired(String advice) {
        List<String> counts = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            int count = comparison.unpaired(source).size();
            if (count > 0) {
                counts.add(Units.counted(count, "row") + " only in "
                        + sources.get(source).label());
            }
        }
        if (!counts.isEmpty()) {
            out.println();
            println("Not paired: " + String.join(", ", counts) + "." + advice);
        }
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
        TextTable.wrap(printable(line).stripTrailing()).forEach(out::println);
    }

    private void printScore(int source) {
        println(sources.getFirst().label() + " against " + sources.get(source).label() + ": "
                + new WinLossScore(comparison.lines(), source).describe());
    }

    private void printPrograms(int source) {
        for (String method : List.of(MethodNames.FRESH_KERNEL, MethodNames.WHOLE_COMMAND)) {
            List<ComparisonRow> lines = comparison.lines().stream()
                    .filter(line -> line.method().startsWith(method))
                    .toList();
            WinLossScore part = new WinLossScore(lines, source);
            if (!part.isEmpty()) {
                println("  " + method + ": geometric mean " + part.geometricMean());
            }
        }
    }

    private void printLargest(String what, List<WinLossScore.Pair> pairs) {
        if (!pairs.isEmpty()) {
            println("  Largest " + what + ":");
            pairs.forEach(pair -> println("  %9s  %s"
                    .formatted(Units.ratio(pair.ratio().value()), pair.line().describe())));
        }
    }

    private void listUnpaired() {
        for (int source = 0; source < sources.size(); source++) {
            List<ComparisonRow> unpaired = comparison.unpaired(source);
            if (unpaired.isEmpty()) {
                continue;
            }
            out.println();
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
}
