package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.RowColumns;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What bench prints: a header, and an aligned table for each category.
 *
 * @param wide whether the tables have every column, however long their lines then are
 */
record ResultTables(PrintWriter out, boolean wide) {
    void printHeader(Shmem shmem, Map<String, String> environment) {
        println(Shmem.name() + ": " + Units.counted(shmem.nPes(), "PE") + ", transport " + shmem.transport());
        environment.forEach((name, value) -> println("  %-15s %s".formatted(name, value)));
        println("Times are of one call. Short calls are timed in batches, so their percentiles are of batch means.");
        println(
                "MB is 10^6 bytes. bibw adds both directions. A pingpong is the whole trip, and counts one message's bytes.");
        println("An all-to-all counts the bytes that one PE sends to one other. "
                + (wide ? "alloc B is what a call allocates on the Java heap." : "--wide shows every column."));
        out.flush();
    }

    void print(Category category, List<ResultRow> rows, List<Skipped> skipped) {
        List<ResultRow> own = rows.stream()
                .filter(row -> row.category().equals(category.name()))
                .toList();
        out.println();
        println("== " + category.name() + ": " + category.summary());
        TextTable.lines(columns(own), own).forEach(this::println);
        skipped.stream()
                .filter(one -> one.category().equals(category.name()))
                .forEach(one -> println("skipped " + one.routine() + " " + one.method() + ": " + one.reason()));
        out.flush();
    }

    private void println(String line) {
        (wide ? List.of(line) : TextTable.wrap(line)).forEach(out::println);
    }

    private List<TableColumn<ResultRow>> columns(List<ResultRow> rows) {
        List<TableColumn<ResultRow>> columns = new ArrayList<>();
        columns.add(TableColumn.text("routine", ResultRow::routine));
        columns.add(TableColumn.text("type", ResultRow::type));
        columns.add(TableColumn.text("method", ResultRow::method));
        columns.add(RowColumns.SIZE);
        columns.add(RowColumns.BATCH);
        columns.addAll(RowColumns.TIMES);
        columns.addAll(RowColumns.TIMES_OF_PES);
        columns.add(TableColumn.number(
                "calls/s", row -> row.spread().maxNs() == null ? null : row.callsPerSecond(), Units::count));
        columns.add(RowColumns.BANDWIDTH);
        columns.add(TableColumn.number("alloc B", row -> row.figures().get(Run.ALLOCATED), Units::number));
        columns.addAll(RowColumns.CORES);
        columns.add(TableColumn.text("", this::remarks));
        boolean repeated = rows.stream().anyMatch(row -> row.spread().lowNs() != null);
        Set<String> spread = repeated ? Set.of("low", "high") : Set.of("p50", "p99");
        Set<String> main = Set.of("routine", "type", "method", "size", "mean", "bandwidth", "");
        columns.removeIf(column -> !wide && !main.contains(column.title()) && !spread.contains(column.title()));
        return columns;
    }

    private String remarks(ResultRow row) {
        StringJoiner remarks = new StringJoiner(", ");
        if (!wide && row.method().equals(MethodNames.MESSAGE_RATE)) {
            remarks.add(Units.count(row.callsPerSecond()) + " calls/s");
        }
        if (row.stride() > 0) {
            remarks.add("stride " + row.stride());
        }
        row.figures().forEach((name, value) -> {
            if (!RowColumns.shows(name) && !name.equals(Run.ALLOCATED)) {
                remarks.add(name + " "
                        + (value == Math.rint(value) ? Long.toString(value.longValue()) : Units.number(value)));
            }
        });
        if (!row.note().isEmpty()) {
            remarks.add(row.note());
        }
        return remarks.toString();
    }
}
