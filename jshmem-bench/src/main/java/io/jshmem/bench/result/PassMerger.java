package io.jshmem.bench.result;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges the rows of repeated passes into one row for each measurement. */
public final class PassMerger {
    private PassMerger() {}

    /** Returns for each thing measured the row of its median pass, with an interval if there were several. */
    public static List<ResultRow> merge(List<ResultRow> rows) {
        Map<RowKey, List<ResultRow>> passes = new LinkedHashMap<>();
        rows.forEach(row ->
                passes.computeIfAbsent(RowKey.of(row), _ -> new ArrayList<>()).add(row));
        return passes.values().stream().map(PassMerger::median).toList();
    }

    /** With an even number of passes, this takes the slower of the middle two, so as not to be optimistic. */
    private static ResultRow median(List<ResultRow> passes) {
        passes.sort(Comparator.comparingDouble(ResultRow::meanNs));
        ResultRow middle = passes.get(passes.size() / 2);
        return passes.size() == 1
                ? middle
                : middle.withInterval(
                        passes.getFirst().meanNs(), passes.getLast().meanNs());
    }
}
