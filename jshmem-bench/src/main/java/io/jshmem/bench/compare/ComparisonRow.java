package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultRow;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** One line of a comparison: the rows that measure the same thing, at most one per source. */
public final class ComparisonRow {
    private final @Nullable ResultRow[] cells;
    private final ResultRow first;
    private int taken = 1;

    ComparisonRow(int sources, int source, ResultRow row) {
        cells = new ResultRow[sources];
        cells[source] = row;
        first = row;
    }

    /** Returns the row of the earliest source that has one; it names the line. */
    public ResultRow first() {
        return first;
    }

    /** Returns a source's row, or null if it has none. */
    public @Nullable ResultRow cell(int source) {
        return cells[source];
    }

    /** Tells whether at least two sources have a row. */
    public boolean paired() {
        return taken > 1;
    }

    /** Returns a source's time over the first source's; empty if either is missing or below the clock. */
    public OptionalDouble ratio(int source) {
        ResultRow base = cells[0];
        ResultRow other = cells[source];
        return source == 0 || base == null || other == null || base.meanNs() == 0 || other.meanNs() == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(other.meanNs() / base.meanNs());
    }

    /** Returns the element types of the rows, with a slash between those that differ. */
    public String types() {
        List<String> types = new ArrayList<>();
        for (ResultRow row : cells) {
            if (row != null && !row.type().isEmpty() && !types.contains(row.type())) {
                types.add(row.type());
            }
        }
        return String.join("/", types);
    }

    /** Returns the method, with the stride where there is one. */
    public String method() {
        return first.method() + (first.stride() == 0 ? "" : ", stride " + first.stride());
    }

    /** Returns the routine, method and size in words. */
    public String describe() {
        return first.routine() + " (" + method() + (first.bytes() == 0 ? "" : ", " + first.bytes() + " bytes") + ")";
    }

    /** Adds a row with this line's routine, method and size, if its source has none yet and it matches the others. */
    boolean take(int source, ResultRow row, boolean exactly) {
        for (int other = 0; other < cells.length; other++) {
            ResultRow placed = cells[other];
            if (placed != null && (other == source || !alike(row, placed, exactly))) {
                return false;
            }
        }
        taken++;
        cells[source] = row;
        return true;
    }

    /** Moving bytes is the same work whatever their type; arithmetic on them is not. */
    private static boolean alike(ResultRow one, ResultRow other, boolean exactly) {
        boolean sameType =
                one.type().replace("longlong", "long").equals(other.type().replace("longlong", "long"));
        if (exactly) {
            return one.type().equals(other.type()) && one.stride() == other.stride();
        }
        boolean computes = one.routine().endsWith("_reduce") || one.routine().endsWith("scan");
        return (sameType || !computes || one.type().isEmpty() || other.type().isEmpty())
                && one.stride() == other.stride();
    }
}
