package io.jshmem.bench.result;

import static io.jshmem.bench.result.TableColumn.number;
import static io.jshmem.bench.result.TableColumn.time;

import java.util.List;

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

    private RowColumns() {}
}
