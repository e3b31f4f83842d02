package io.jshmem.bench.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.jshmem.bench.result.LinkChanges;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Sets of results with their rows lined up. Rows share a line only if routine, method and size are equal.
 *
 * @param sources the sets; ratios are against the first
 * @param lines every row of every set, paired or not, with each sweep together and by ascending size
 * @param warnings what makes the comparison less than fair or complete
 */
public record Comparison(List<LabelledResults> sources, List<ComparisonRow> lines, List<String> warnings) {
    private record Key(String routine, String method, long bytes) {}

    /** Lines up one or more sets of results. */
    public static Comparison of(List<LabelledResults> sources) {
        return of(sources, List.of());
    }

    static Comparison of(List<LabelledResults> sources, List<String> inputWarnings) {
        Map<Key, List<ComparisonRow>> byKey = new HashMap<>();
        List<ComparisonRow> lines = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            // Exact matches are placed first, so that a row of another type cannot take their place.
            List<ResultRow> waiting = new ArrayList<>();
            for (ResultRow row : sources.get(source).results().rows()) {
                if (!place(candidates(byKey, row), source, row, true)) {
                    waiting.add(row);
                }
            }
            for (ResultRow row : waiting) {
                if (!place(candidates(byKey, row), source, row, false)) {
                    lines.add(new ComparisonRow(sources.size(), source, row));
                    candidates(byKey, row).add(lines.getLast());
                }
            }
        }
        List<String> warnings = new ArrayList<>(inputWarnings);
        for (LabelledResults other : sources.subList(1, sources.size())) {
            warnOfDifferences(sources.getFirst(), other, warnings);
        }
        for (LabelledResults source : sources) {
            if (sources.size() > 1 && source.results().pes() == 0) {
                warnings.add(source.label() + " does not give its PE count: check that it matches");
            }
        }
        long unlike = lines.stream().filter(ComparisonRow::hasUnlikeCores).count();
        if (unlike > 0) {
            warnings.add("in " + Units.counted((int) unlike, "pair")
                    + " the cores were busy, or placed differently. What that may explain counts as noise");
        }
        return new Comparison(List.copyOf(sources), inSweepOrder(lines), List.copyOf(warnings));
    }

    /** Returns the sources that are compared with the first. */
    public IntStream others() {
        return IntStream.range(1, sources.size());
    }

    /** Returns what differs between the links of the first source and those of another, if both have tested them. */
    public List<String> linkChanges(int source) {
        LabelledResults first = sources.getFirst();
        LabelledResults other = sources.get(source);
        LinkMap ours = first.results().links();
        LinkMap theirs = other.results().links();
        return ours == null || theirs == null
                ? List.of()
                : LinkChanges.between(first.label(), ours, other.label(), theirs);
    }

    /** Returns the lines to show side by side: the paired ones, or all when there is one source. */
    public List<ComparisonRow> shown() {
        return sources.size() == 1
                ? lines
                : lines.stream().filter(ComparisonRow::paired).toList();
    }

    /** Returns the lines that only {@code source} has; none when there is one source. */
    public List<ComparisonRow> unpaired(int source) {
        return lines.stream()
                .filter(line -> sources.size() > 1 && !line.paired() && line.cell(source) != null)
                .toList();
    }

    /** Returns the columns that show the sources side by side. The last marks noisy lines, under the given title. */
    public List<TableColumn<ComparisonRow>> sideBySide(String noteTitle) {
        List<TableColumn<ComparisonRow>> columns = ComparisonRow.nameColumns();
        for (int index = 0; index < sources.size(); index++) {
            int source = index;
            columns.add(new TableColumn<>(
                    sources.get(source).label(),
                    TableColumn.Kind.NUMBER,
                    line -> line.text(source),
                    line -> line.meanNs(source)));
            if (source > 0) {
                columns.add(TableColumn.ratio(
                        line -> line.ratio(source).map(Ratio::value).orElse(null)));
            }
        }
        columns.add(TableColumn.text(noteTitle, ComparisonRow::note));
        return columns;
    }

    /** Returns lines by category, in the order in which categories first appear. */
    public static Map<String, List<ComparisonRow>> byCategory(List<ComparisonRow> lines) {
        return lines.stream().collect(groupingBy(line -> line.first().category(), LinkedHashMap::new, toList()));
    }

    private static List<ComparisonRow> candidates(Map<Key, List<ComparisonRow>> byKey, ResultRow row) {
        return byKey.computeIfAbsent(new Key(row.routine(), row.method(), row.bytes()), _ -> new ArrayList<>());
    }

    private static boolean place(List<ComparisonRow> candidates, int source, ResultRow row, boolean exactly) {
        for (ComparisonRow line : candidates) {
            if (line.take(source, row, exactly)) {
                return true;
            }
        }
        return false;
    }

    private static List<ComparisonRow> inSweepOrder(List<ComparisonRow> lines) {
        Map<List<String>, List<ComparisonRow>> sweeps = new LinkedHashMap<>();
        for (ComparisonRow line : lines) {
            List<String> sweep = List.of(line.first().routine(), line.first().type(), line.method());
            sweeps.computeIfAbsent(sweep, _ -> new ArrayList<>()).add(line);
        }
        return sweeps.values().stream()
                .flatMap(sweep -> sweep.stream()
                        .sorted(Comparator.comparingLong(line -> line.first().bytes())))
                .toList();
    }

    private static void warnOfDifferences(LabelledResults first, LabelledResults other, List<String> warnings) {
        Results ours = first.results();
        Results theirs = other.results();
        if (ours.pes() != theirs.pes() && ours.pes() != 0 && theirs.pes() != 0) {
            warnings.add("PE counts differ: %s has %d, %s has %d"
                    .formatted(first.label(), ours.pes(), other.label(), theirs.pes()));
        }
        // A native library has no UDP transport, so all network transports count as comparable.
        boolean bothOnNetwork = Results.isSockets(ours.transport()) && Results.isSockets(theirs.transport());
        if (!ours.transport().isEmpty()
                && !theirs.transport().isEmpty()
                && !bothOnNetwork
                && !ours.transport().equalsIgnoreCase(theirs.transport())) {
            warnings.add("transports differ: %s has %s, %s has %s"
                    .formatted(first.label(), ours.transport(), other.label(), theirs.transport()));
        }
    }
}
