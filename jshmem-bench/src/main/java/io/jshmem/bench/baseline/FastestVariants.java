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

/** Merges the launch variants into one column. Each row is the fastest, and its note names the variant. */
final class FastestVariants {
    private final String transport;
    private final String version;
    private final Map<RowKey, ResultRow> rows = new LinkedHashMap<>();
    private final Set<Skipped> failed = new LinkedHashSet<>();
    private final Map<String, String> commands = new LinkedHashMap<>();
    private String implementation = "";
    private int pes;

    /** Takes Open MPI's name and version, or an empty text for another library. */
    FastestVariants(String transport, String version) {
        this.transport = transport;
        this.version = version;
    }

    void add(String variant, String command, List<Results> passes) {
        commands.put(commands.isEmpty() ? "command" : variant + " command", command);
        implementation = passes.getFirst().implementation();
        pes = passes.getFirst().pes();
        passes.forEach(pass -> failed.addAll(pass.skipped()));
        for (ResultRow row : PassMerger.merge(
                passes.stream().flatMap(pass -> pass.rows().stream()).toList())) {
            rows.merge(
                    RowKey.of(row), row.withNote(variant), (one, other) -> other.meanNs() < one.meanNs() ? other : one);
        }
    }

    Results results(Results ours) {
        Set<String> tried = new HashSet<>();
        rows.values().forEach(row -> tried.add(row.routine() + " " + row.method()));
        failed.forEach(one -> tried.add(one.routine() + " " + one.method()));
        List<Skipped> skipped = new ArrayList<>(failed);
        for (ResultRow row : ours.rows()) {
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
