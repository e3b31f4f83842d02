package io.jshmem.bench.compare;

import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.RowKey;
import io.jshmem.bench.result.Skipped;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups the runs of the input files into the columns of a comparison. OSU and shmembench print one test per run, so
 * unlabelled files of one suite share a column until a test repeats. Files with the same label share a column. Runs
 * that differ in PE count, transport or library never do.
 */
final class ColumnGrouper {
    /** What runs must have in common to share a column. */
    private record Setting(String implementation, int pes, String transport, Map<String, String> environment) {
        static Setting of(Results run) {
            return new Setting(
                    run.implementation(), run.pes(), run.transport(), imported(run) ? run.environment() : Map.of());
        }
    }

    private static final class Column {
        final @Nullable String label;
        final Results first;
        final Set<Path> files = new LinkedHashSet<>();
        final Map<RowKey, RepeatedRuns> rows = new LinkedHashMap<>();
        final Set<Skipped> skipped = new LinkedHashSet<>();

        /** The map of the first run that has one. */
        @Nullable
        LinkMap links;

        Column(@Nullable String label, Results first) {
            this.label = label;
            this.first = first;
        }

        void add(Results run) {
            skipped.addAll(run.skipped());
            links = links != null ? links : run.links();
            for (ResultRow row : run.rows()) {
                rows.compute(RowKey.of(row), (_, series) -> series == null ? new RepeatedRuns(row) : series.add(row));
            }
        }
    }

    private final List<Column> columns = new ArrayList<>();

    void read(Path file, @Nullable String label, Consumer<String> warnings) throws IOException {
        Map<Setting, Column> parts = new LinkedHashMap<>();
        InputFile.read(
                file,
                warnings,
                run -> parts.computeIfAbsent(Setting.of(run), _ -> new Column(label, run))
                        .add(run));
        for (Column part : parts.values()) {
            Column column = columnFor(part, parts.values());
            column.files.add(file);
            if (column == part) {
                columns.add(part);
            } else {
                column.skipped.addAll(part.skipped);
                column.links = column.links != null ? column.links : part.links;
                part.rows.forEach((key, series) -> column.rows.merge(key, series, RepeatedRuns::addAll));
            }
        }
    }

    /** Returns the column that a part of a file joins, or the part itself. */
    private Column columnFor(Column part, Collection<Column> wholeFile) {
        for (Column column : columns.reversed()) {
            if (!Setting.of(column.first).equals(Setting.of(part.first))) {
                continue;
            }
            if (part.label != null && part.label.equals(column.label)) {
                return column;
            }
            if (part.label == null && column.label == null) {
                boolean allNew = imported(part.first)
                        && wholeFile.stream()
                                .allMatch(one -> Collections.disjoint(column.rows.keySet(), one.rows.keySet()));
                return allNew ? column : part;
            }
        }
        return part;
    }

    private static boolean imported(Results run) {
        return run.implementation().equals(OsuImporter.SUITE)
                || run.implementation().equals(ShmembenchImporter.SUITE);
    }

    List<LabelledResults> sources(Consumer<String> warnings) {
        List<String> shortNames = columns.stream().map(ColumnGrouper::shortName).toList();
        Set<String> taken = new HashSet<>();
        List<LabelledResults> sources = new ArrayList<>();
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
                    .filter(RepeatedRuns::isRepeated)
                    .count();
            if (repeated > 0) {
                warnings.accept(label + " has several runs of " + repeated + " rows; each shows its median");
            }
            Map<String, String> environment = new LinkedHashMap<>(column.first.environment());
            Stream<String> files = column.files.stream().map(file -> String.valueOf(file.getFileName()));
            environment.put("files", files.collect(Collectors.joining(", ")));
            Results first = column.first;
            List<ResultRow> rows =
                    column.rows.values().stream().map(RepeatedRuns::median).toList();
            sources.add(new LabelledResults(
                    label,
                    new Results(
                            first.implementation(),
                            first.pes(),
                            first.transport(),
                            environment,
                            rows,
                            List.copyOf(column.skipped),
                            column.links)));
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
}
