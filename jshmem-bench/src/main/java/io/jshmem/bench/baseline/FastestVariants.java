package io.jshmem.bench.baseline;

import io.jshmem.bench.result.PassMerger;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.RowKey;
import io.jshmem.bench.result.Skipped;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Merges the launch variants into one column. Each row is the fastest, and its note names the variant. */
final class FastestVariants {
    private final String transport;
    private final String version;
    private final List<ResultRow> passes = new ArrayList<>();
    private final Set<Skipped> failed = new LinkedHashSet<>();
    private final Map<String, String> commands = new LinkedHashMap<>();
    private String implementation = "";
    private int pes;

    /** Takes Open MPI's name and version, or an empty text for another library. */
    FastestVariants(String transport, String version) {
        this.transport = transport;
        this.version = version;
    }

    /** Adds one or more passes of a variant. */
    void add(String variant, String command, Results run) {
        if (!commands.containsValue(command)) {
            commands.put(commands.isEmpty() ? "command" : variant + " command", command);
        }
        implementation = run.implementation();
        pes = run.pes();
        failed.addAll(run.skipped());
        run.rows().forEach(row -> passes.add(row.withNote(variant)));
    }

    List<ResultRow> passes() {
        return passes;
    }

    /** Returns the column, made of the passes that {@code selection} keeps. */
    Results results(List<ResultRow> ours, UnaryOperator<List<ResultRow>> selection) {
        Map<RowKey, ResultRow> rows = new LinkedHashMap<>();
        selection.apply(passes).stream()
                .collect(Collectors.groupingBy(ResultRow::note, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(variant -> PassMerger.merge(variant)
                        .forEach(row -> rows.merge(
                                RowKey.of(row), row, (one, other) -> other.meanNs() < one.meanNs() ? other : one)));
        Set<String> tried = new HashSet<>();
        rows.values().forEach(row -> tried.add(row.routine() + " " + row.method()));
        failed.forEach(one -> tried.add(one.routine() + " " + one.method()));
        List<Skipped> skipped = new ArrayList<>(failed);
        for (ResultRow row : ours) {
            if (tried.add(row.routine() + " " + row.method())) {
                skipped.add(new Skipped(
                        row.category(), row.routine(), row.method(), "not in the native baseline for this library"));
            }
        }
        // Open MPI gives only its web address as its name.
        String name = version.isEmpty() ? implementation : implementation.replaceFirst("https?://\\S+", version);
        return new Results(name, pes, transport, commands, List.copyOf(rows.values()), skipped, null);
    }
}
