package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the runs of the input files into columns. OSU and shmembench print one test a run, so unlabelled files of one
 * suite share a column until a test comes again. Files of one label always share one. Runs that differ in PE count,
 * transport or library never do.
 */
final class Columns {
    private record Identity(String routine, String type, String method, long bytes, long stride) {
        static Identity of(ResultRow row) {
            return new Identity(row.routine(), row.type(), row.method(), row.bytes(), row.stride());
        }
    }

    private static final class Column {
        final @Nullable String label;
        final Results first;
        final Set<Path> files = new LinkedHashSet<>();
        final Map<Identity, List<ResultRow>> rows = new LinkedHashMap<>();
        final Set<Skipped> skipped = new LinkedHashSet<>();
        int lastFile;

        Column(@Nullable String label, Results first) {
            this.label = label;
            this.first = first;
        }
    }

    private final List<Column> columns = new ArrayList<>();
    private int fileCount;

    void add(Path file, @Nullable String label, List<Results> runs) {
        fileCount++;
        Set<Identity> tests = new HashSet<>();
        runs.forEach(run -> run.rows().forEach(row -> tests.add(Identity.of(row))));
        for (Results run : runs) {
            Column column = columnFor(label, run, tests);
            column.lastFile = fileCount;
            column.files.add(file);
            column.skipped.addAll(run.skipped());
            for (ResultRow row : run.rows()) {
                column.rows
                        .computeIfAbsent(Identity.of(row), _ -> new ArrayList<>())
                        .add(row);
            }
        }
    }

    private Column columnFor(@Nullable String label, Results run, Set<Identity> testsOfFile) {
        for (Column column : columns.reversed()) {
            if (!sameSetting(column.first, run)) {
                continue;
            }
            if (column.lastFile == fileCount || (label != null && label.equals(column.label))) {
                return column;
            }
            if (label == null && column.label == null) {
                if (imported(run) && Collections.disjoint(column.rows.keySet(), testsOfFile)) {
                    return column;
                }
                break;
            }
        }
        columns.add(new Column(label, run));
        return columns.getLast();
    }

    private static boolean sameSetting(Results one, Results other) {
        return one.implementation().equals(other.implementation())
                && one.pes() == other.pes()
                && one.transport().equals(other.transport())
                && (!imported(one) || one.environment().equals(other.environment()));
    }

    private static boolean imported(Results run) {
        return run.implementation().equals(OsuImporter.SUITE)
                || run.implementation().equals(ShmembenchImporter.SUITE);
    }

    List<Source> sources(Consumer<String> warnings) {
        List<String> shortNames = columns.stream().map(Columns::shortName).toList();
        Set<String> taken = new HashSet<>();
        List<Source> sources = new ArrayList<>();
        for (Column column : columns) {
            String name = shortName(column);
            if (column.label == null && column.files.size() == 1 && Collections.frequency(shortNames, name) > 1) {
                name = column.files.iterator().next().toString();
            }
            String label = name;
            for (int number = 2; !taken.add(label); number++) {
                label = name + " (" + number + ")";
            }
            long repeated = column.rows.values().stream()
                    .filter(runs -> runs.size() > 1)
                    .count();
            if (repeated > 0) {
                warnings.accept(label + " has several runs of " + repeated + " rows; each shows its median");
            }
            Map<String, String> environment = new LinkedHashMap<>(column.first.environment());
            environment.put(
                    "files",
                    String.join(
                            ", ",
                            column.files.stream()
                                    .map(file -> String.valueOf(file.getFileName()))
                                    .toList()));
            Results first = column.first;
            List<ResultRow> rows =
                    column.rows.values().stream().map(Columns::median).toList();
            sources.add(new Source(
                    label,
                    new Results(
                            first.implementation(),
                            first.pes(),
                            first.transport(),
                            environment,
                            rows,
                            List.copyOf(column.skipped))));
        }
        return sources;
    }

    private static String shortName(Column column) {
        if (column.label != null) {
            return column.label;
        }
        return column.files.size() > 1
                ? column.first.implementation()
                : String.valueOf(column.files.iterator().next().getFileName());
    }

    /** The middle run, or the mean of the middle two. A time below the clock counts only when all are. */
    private static ResultRow median(List<ResultRow> runs) {
        List<ResultRow> timed = runs.stream()
                .filter(run -> run.meanNs() > 0)
                .sorted(Comparator.comparingDouble(ResultRow::meanNs))
                .toList();
        if (runs.size() == 1 || timed.isEmpty()) {
            return runs.getFirst();
        }
        ResultRow middle = timed.get(timed.size() / 2);
        if (timed.size() % 2 == 0) {
            double ns = (middle.meanNs() + timed.get(timed.size() / 2 - 1).meanNs()) / 2;
            middle = ResultRow.of(
                            middle.category(), middle.routine(), middle.type(), middle.method(), middle.bytes(), ns)
                    .withStride(middle.stride());
        }
        return middle.withNote("median of " + timed.size() + " runs");
    }
}
