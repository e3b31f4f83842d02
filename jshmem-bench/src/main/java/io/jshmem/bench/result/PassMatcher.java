package io.jshmem.bench.result;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Chooses, for each row, the passes in which two sides had the same {@link CoreConditions}. */
public final class PassMatcher {
    private final Map<RowKey, CoreConditions> common = new HashMap<>();

    /** Takes the rows of all passes of each side. */
    public PassMatcher(List<ResultRow> ours, List<ResultRow> theirs) {
        Map<RowKey, List<CoreConditions>> their = conditions(theirs);
        conditions(ours).forEach((key, own) -> {
            List<CoreConditions> other = their.getOrDefault(key, List.of());
            // The times play no part in the choice.
            own.stream()
                    .filter(one -> one.isLike(one) && alike(other, one) > 0)
                    .max(Comparator.comparingLong(one -> alike(own, one) * alike(other, one)))
                    .ifPresent(chosen -> common.put(key, chosen));
        });
    }

    /** Returns the chosen ones of a side's passes. Of a row that has none, it returns all. */
    public List<ResultRow> select(List<ResultRow> passes) {
        Map<RowKey, List<CoreConditions>> own = conditions(passes);
        return passes.stream()
                .filter(row -> {
                    CoreConditions chosen = common.get(RowKey.of(row));
                    return chosen == null
                            || CoreConditions.of(row).isLike(chosen)
                            || alike(own.getOrDefault(RowKey.of(row), List.of()), chosen) == 0;
                })
                .toList();
    }

    private static Map<RowKey, List<CoreConditions>> conditions(List<ResultRow> rows) {
        return rows.stream()
                .collect(
                        Collectors.groupingBy(RowKey::of, Collectors.mapping(CoreConditions::of, Collectors.toList())));
    }

    private static long alike(List<CoreConditions> all, CoreConditions one) {
        return all.stream().filter(one::isLike).count();
    }
}
