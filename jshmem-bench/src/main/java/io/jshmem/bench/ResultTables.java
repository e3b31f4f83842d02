package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What bench prints: a header, and an aligned table for each category. */
final class ResultTables {
    private static final List<String> TITLES = List.of(
            "routine",
            "type",
            "method",
            "size",
            "batch",
            "mean",
            "low",
            "high",
            "p50",
            "p99",
            "max",
            "PE min",
            "PE mean",
            "PE max",
            "calls/s",
            "bandwidth",
            "alloc B",
            "");

    /** The columns before this one, and the last, hold text and are left-aligned. */
    private static final int FIRST_NUMBER = 3;

    private static final Set<String> IN_COLUMNS = Set.of(Run.ALLOCATED, Run.PE_MIN, Run.PE_MEAN, Run.PE_MAX);

    private ResultTables() {}

    static void printHeader(Shmem shmem, Map<String, String> environment, PrintWriter out) {
        out.println(
                Shmem.name() + ": " + RunEnvironment.count(shmem.nPes(), "PE") + ", transport " + shmem.transport());
        environment.forEach((name, value) -> out.printf("  %-15s %s%n", name, value));
        out.println("Times are of one call. Where batch is above 1, p50, p99 and max are of batch means.");
        out.println("MB is 10^6 bytes; alloc B is the bytes that a call allocates on the Java heap.");
        out.println("bibw adds both directions. A pingpong is the whole trip, and counts one message's bytes.");
        out.println("An all-to-all counts the bytes that one PE sends to one other.");
        out.flush();
    }

    static void print(Category category, List<ResultRow> rows, List<Skipped> skipped, PrintWriter out) {
        StringJoiner text = new StringJoiner(System.lineSeparator());
        text.add("").add("== " + category.name() + ": " + category.summary());
        TextTable.print(
                TITLES,
                rows,
                ResultTables::cells,
                column -> column < FIRST_NUMBER || column == TITLES.size() - 1,
                text::add);
        skipped.stream()
                .filter(one -> one.category().equals(category.name()))
                .forEach(one -> text.add("skipped " + one.routine() + " " + one.method() + ": " + one.reason()));
        out.println(text);
        out.flush();
    }

    private static List<String> cells(ResultRow row) {
        ResultRow.Spread spread = row.spread();
        Double allocated = row.figures().get(Run.ALLOCATED);
        return List.of(
                row.routine(),
                row.type(),
                row.method(),
                row.bytes() == 0 ? "" : Units.size(row.bytes()),
                row.batch() == 0 ? "" : Long.toString(row.batch()),
                Units.time(row.meanNs()),
                time(row.interval() == null ? null : row.lowNs()),
                time(row.interval() == null ? null : row.highNs()),
                time(spread == null ? null : spread.p50Ns()),
                time(spread == null ? null : spread.p99Ns()),
                time(spread == null ? null : spread.maxNs()),
                time(row.figures().get(Run.PE_MIN)),
                time(row.figures().get(Run.PE_MEAN)),
                time(row.figures().get(Run.PE_MAX)),
                spread == null ? "" : Units.count(row.callsPerSecond()),
                row.movesData() ? Units.bandwidth(row.megabytesPerSecond()) : "",
                allocated == null ? "" : Units.number(allocated),
                remarks(row));
    }

    private static String time(@Nullable Double ns) {
        return ns == null ? "" : Units.time(ns);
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
