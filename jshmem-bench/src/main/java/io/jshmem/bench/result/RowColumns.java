package io.jshmem.bench.result;

import static io.jshmem.bench.result.TableColumn.number;
import static io.jshmem.bench.result.TableColumn.time;

import java.util.List;
import java.util.Set;

/** The columns that several tables of rows have in common. */
public final class RowColumns {
    public static final TableColumn<ResultRow> SIZE =
            number("size", ResultRow::bytes, bytes -> bytes == 0 ? "" : Units.size((long) bytes));

    public static final TableColumn<ResultRow> BATCH =
            number("batch", row -> row.batch() == 0 ? null : row.batch(), calls -> Long.toString((long) calls));

    public static final TableColumn<ResultRow> BANDWIDTH = number(
            "bandwidth", row -> row.megabytesPerSecond() == 0 ? null : row.megabytesPerSecond(), Units::bandwidth);

    public static final List<TableColumn<ResultRow>> TIMES = List.of(
            time("mean", ResultRow::meanNs),
            time("low", row -> row.spread().lowNs() == null ? null : row.lowNs()),
            time("high", row -> row.spread().highNs() == null ? null : row.highNs()),
            time("p50", row -> row.spread().p50Ns()),
            time("p99", row -> row.spread().p99Ns()),
            time("max", row -> row.spread().maxNs()));

    public static final List<TableColumn<ResultRow>> TIMES_OF_PES = List.of(
            time("PE min", row -> row.figures().get(ResultRow.PE_MIN)),
            time("PE mean", row -> row.figures().get(ResultRow.PE_MEAN)),
            time("PE max", row -> row.figures().get(ResultRow.PE_MAX)));

    public static final List<TableColumn<ResultRow>> CORES = List.of(
            number("hop", row -> CoreConditions.of(row).hopNs(), ns -> ns == 0 ? "" : Units.time(ns)),
            number(
                    "core wait",
                    row -> CoreConditions.of(row).waitPercent(),
                    percent -> percent == 0 ? "" : Math.round(percent) + "%"));

    private static final Set<String> FIGURES =
            Set.of(ResultRow.PE_MIN, ResultRow.PE_MEAN, ResultRow.PE_MAX, ResultRow.AVERAGE_BANDWIDTH);

    private RowColumns() {}

    /** Tells whether one of these columns stands for a figure, so that a note need not repeat it. */
    public static boolean shows(String figure) {
        return FIGURES.contains(figure) || CoreConditions.FIGURES.contains(figure);
    }
}
