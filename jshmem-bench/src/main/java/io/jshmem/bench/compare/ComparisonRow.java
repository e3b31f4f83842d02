package io.jshmem.bench.compare;

import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.RowColumns;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One line of a comparison: the rows that measure the same thing, at most one per source. */
public final class ComparisonRow {
    private final @Nullable ResultRow[] cells;
    private final ResultRow first;

    ComparisonRow(int sources, int source, ResultRow row) {
        cells = new ResultRow[sources];
        cells[source] = row;
        first = row;
    }

    /** Returns the columns that name a line, in a list to add to. */
    public static List<TableColumn<ComparisonRow>> nameColumns() {
        return new ArrayList<>(List.of(
                TableColumn.text("routine", line -> line.first.routine()),
                TableColumn.text("type", ComparisonRow::types),
                TableColumn.text("method", ComparisonRow::method),
                RowColumns.SIZE.of(ComparisonRow::first)));
    }

    /** Returns the row of the earliest source that has one; it names the line. */
    public ResultRow first() {
        return first;
    }

    /** Returns a source's row, or null if it has none. */
    public @Nullable ResultRow cell(int source) {
        return cells[source];
    }

    /** Returns a source's time, or null if it has no row. */
    public @Nullable Double meanNs(int source) {
        ResultRow row = cells[source];
        return row == null ? null : row.meanNs();
    }

    /** Tells whether at least two sources have a row. */
    public boolean paired() {
        return sources().count() > 1;
    }

    /** Returns the sources that have a row. */
    IntStream sources() {
        return IntStream.range(0, cells.length).filter(source -> cells[source] != null);
    }

    /** Returns what a reader must know of the line's noise, or an empty text. */
    String note() {
        List<Ratio> ratios =
                sources().boxed().flatMap(source -> ratio(source).stream()).toList();
        if (!ratios.isEmpty() && ratios.stream().allMatch(ratio -> ratio.outcome() == Ratio.Outcome.WITHIN_NOISE)) {
            return hasUnlikeCores() ? "unlike cores" : "within noise";
        }
        return Arrays.stream(cells).anyMatch(row -> row != null && row.isNoisy()) ? "noisy" : "";
    }

    /** Tells whether the first source's row and another were sampled under different {@link CoreConditions}. */
    boolean hasUnlikeCores() {
        CoreConditions cores = CoreConditions.of(first);
        return sources()
                .skip(1)
                .anyMatch(source -> !CoreConditions.of(Objects.requireNonNull(cells[source]))
                        .isLike(cores));
    }

    /** Returns a source's figure for a table: its time, or the bandwidth of links. */
    String text(int source) {
        ResultRow row = cells[source];
        if (row == null) {
            return "";
        }
        return row.isLinkBandwidth() && row.megabytesPerSecond() > 0
                ? Units.bandwidth(row.megabytesPerSecond())
                : Units.time(row.meanNs());
    }

    /** Returns a source's time over the first source's; empty if either is missing or below the clock. */
    public Optional<Ratio> ratio(int source) {
        ResultRow base = cells[0];
        ResultRow other = cells[source];
        return source == 0 || base == null || other == null || base.meanNs() == 0 || other.meanNs() == 0
                ? Optional.empty()
                : Optional.of(Ratio.of(base, other));
    }

    /** Returns the element types of the rows, with a slash between those that differ. */
    private String types() {
        Set<String> types = new LinkedHashSet<>();
        Arrays.stream(cells).filter(Objects::nonNull).forEach(row -> types.add(row.type()));
        types.remove("");
        return String.join("/", types);
    }

    /** Returns the method, with the stride where there is one. */
    public String method() {
        return first.method() + (first.stride() == 0 ? "" : ", stride " + first.stride());
    }

    /** Returns the routine, method and size in words. */
    public String describe() {
        return first.describe();
    }

    /** Adds a row with this line's routine, method and size, if its source has none yet and it matches the others. */
    boolean take(int source, ResultRow row, boolean exactly) {
        for (int other = 0; other < cells.length; other++) {
            ResultRow placed = cells[other];
            if (placed != null && (other == source || !alike(row, placed, exactly))) {
                return false;
            }
        }

        cells[source] = row;
        return true;
    }

    /** Moving bytes is the same work whatever their type; arithmetic on them is not. */
    private static boolean alike(ResultRow one, ResultRow other, boolean exactly) {
        boolean sameType =
                one.type().replace("longlong", "long").equals(other.type().replace("longlong", "long"));
        boolean computes = one.routine().endsWith("_reduce") || one.routine().endsWith("scan");
        boolean sameWork =
                sameType || !computes || one.type().isEmpty() || other.type().isEmpty();
        return one.stride() == other.stride() && (exactly ? one.type().equals(other.type()) : sameWork);
    }
}
