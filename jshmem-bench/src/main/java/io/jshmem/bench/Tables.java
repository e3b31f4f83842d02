package io.jshmem.bench;

import io.jshmem.Shmem;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Skipped;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** What bench prints: a header, and an aligned table for each category. */
final class Tables {
    private static final List<String> TITLES = List.of(
            "routine", "type", "method", "bytes", "batch", "mean ns", "p50 ns", "p99 ns", "max ns", "calls/s", "MB/s",
            "alloc B", "");

    /** The columns before this one hold text and are set to the left, as is the last. */
    private static final int FIRST_NUMBER = 3;

    private Tables() {}

    static void printHeader(Shmem shmem, Map<String, String> environment, PrintWriter out) {
        out.println(Shmem.name() + ": " + Environment.count(shmem.nPes(), "PE") + ", transport " + shmem.transport());
        environment.forEach((name, value) -> out.printf("  %-15s %s%n", name, value));
        out.println("Times are of one call. Where batch is above 1, p50, p99 and max are of batch means.");
        out.println("MB is 10^6 bytes; alloc B is the bytes that a call allocates on the Java heap.");
        out.flush();
    }

    static void print(Category category, List<ResultRow> rows, List<Skipped> skipped, PrintWriter out) {
        StringJoiner text = new StringJoiner(System.lineSeparator());
        text.add("").add("== " + category.name() + ": " + category.summary());
        List<List<String>> lines = new ArrayList<>();
        if (!rows.isEmpty()) {
            lines.add(TITLES);
        }
        rows.forEach(row -> lines.add(cells(row)));
        int[] widths = new int[TITLES.size()];
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        lines.forEach(line -> text.add(align(line, widths)));
        skipped.forEach(one -> text.add("skipped " + one.routine() + " " + one.method() + ": " + one.reason()));
        out.println(text);
        out.flush();
    }

    private static String align(List<String> cells, int[] widths) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            line.add(column < FIRST_NUMBER || column == widths.length - 1 ? cell + padding : padding + cell);
        }
        return line.toString().stripTrailing();
    }

    private static List<String> cells(ResultRow row) {
        ResultRow.Spread spread = row.spread();
        Double allocated = row.figures().get(Run.ALLOCATED);
        return List.of(
                row.routine(),
                row.type().isEmpty() ? "-" : row.type(),
                row.method(),
                Long.toString(row.bytes()),
                row.batch() == 0 ? "-" : Long.toString(row.batch()),
                number(row.meanNs()),
                spread == null ? "-" : number(spread.p50Ns()),
                spread == null ? "-" : number(spread.p99Ns()),
                spread == null ? "-" : number(spread.maxNs()),
                spread == null ? "-" : rate(row.callsPerSecond()),
                row.bytes() == 0 ? "-" : number(row.megabytesPerSecond()),
                allocated == null ? "-" : allocated == 0 ? "0" : number(allocated),
                remarks(row));
    }

    private static String remarks(ResultRow row) {
        StringJoiner remarks = new StringJoiner(", ");
        if (row.stride() > 0) {
            remarks.add("stride " + row.stride());
        }
        row.figures().forEach((name, value) -> {
            if (!name.equals(Run.ALLOCATED)) {
                remarks.add(name + " " + (value > 0 && value < 1 ? fixed(value, 4) : number(value)));
            }
        });
        if (!row.note().isEmpty()) {
            remarks.add(row.note());
        }
        return remarks.toString();
    }

    private static String rate(double perSecond) {
        return perSecond >= 1e6
                ? number(perSecond / 1e6) + "M"
                : perSecond >= 1e3 ? number(perSecond / 1e3) + "k" : number(perSecond);
    }

    private static String number(double value) {
        return value >= 100 ? Long.toString(Math.round(value)) : fixed(value, value >= 10 ? 1 : 2);
    }

    private static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
