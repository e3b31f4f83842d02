package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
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

/** What bench prints: a header, and an aligned table for each category. */
final class ResultTables {

    private static final Set<String> IN_COLUMNS = Set.of(Run.ALLOCATED, Run.PE_MIN, Run.PE_MEAN, Run.PE_MAX);

    private ResultTables() {}

    static void printHeader(Shmem shmem, Map<String, String> environment, PrintWriter out) {
        out.println(Shmem.name() + ": " + Units.counted(shmem.nPes(), "PE") + ", transport " + shmem.transport());
        environment.forEach((name, value) -> out.printf("  %-15s %s%n", name, value));
        out.println("Times are of one call. Where batch is above 1, p50, p99 and max are of batch means.");
        out.println("MB is 10^6 bytes; alloc B is the bytes that a call allocates on the Java heap.");
        out.println("bibw adds both directions. A pingpong is the whole trip, and counts one message's bytes.");
        out.println("An all-to-all counts the bytes that one PE sends to one other.");
        out.flush();
    }

    static void print(Category category, List<ResultRow> rows, List<Skipped> skipped, PrintWriter out) {
        out.println();
        out.println("== " + category.name() + ": " + category.summary());
        TextTable.lines(columns(), rows).forEach(out::println);
        skipped.stream()
                .filter(one -> one.category().equals(category.name()))
                .forEach(one -> out.println("skipped " + one.routine() + " " + one.method() + ": " + one.reason()));

        out.flush();
    }

    private static List<TableColumn<ResultRow>> columns() {
        List<TableColumn<ResultRow>> columns = new ArrayList<>();
        columns.add(TableColumn.text("routine", ResultRow::routine));
        columns.add(TableColumn.text("type", ResultRow::type));
        columns.add(TableColumn.text("method", ResultRow::method));
        columns.add(RowColumns.SIZE);
        columns.add(RowColumns.BATCH);
        columns.addAll(RowColumns.TIMES);
        columns.add(TableColumn.time("PE min", row -> row.figures().get(Run.PE_MIN)));
        columns.add(TableColumn.time("PE mean", row -> row.figures().get(Run.PE_MEAN)));
        columns.add(TableColumn.time("PE max", row -> row.figures().get(Run.PE_MAX)));
        columns.add(TableColumn.number(
                "calls/s", row -> row.spread().maxNs() == null ? null : row.callsPerSecond(), Units::count));
        columns.add(RowColumns.BANDWIDTH);
        columns.add(TableColumn.number("alloc B", row -> row.figures().get(Run.ALLOCATED), Units::number));
        columns.add(TableColumn.text("", ResultTables::remarks));
        return columns;
    }

    private static String remarks(ResultRow row) {
        StringJoiner remarks = new StringJoiner(", ");
        if (row.stride() > 0) {
            remarks.add("stride " + row.stride());
        }
        row.figures().forEach((name, value) -> {
            if (!IN_COLUMNS.contains(name)) {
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
