package io.jshmem.bench;

import io.jshmem.bench.result.Headline;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.Reliability;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.RowColumns;
import io.jshmem.bench.result.SlowLinkAnalysis;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints the short summary at the end of a run. Its first line says how far the figures can be trusted. */
final class RunSummary {
    private static final List<TableColumn<Headline>> COLUMNS = List.of(
            TableColumn.text("", Headline::name),
            new TableColumn<>("", TableColumn.Kind.NUMBER, Headline::text, _ -> null),
            TableColumn.text("routine", headline -> headline.row().routine()),
            TableColumn.text("method", headline -> headline.row().method()),
            RowColumns.SIZE.of(Headline::row),
            TableColumn.text("", headline -> headline.row().isNoisy() ? "noisy" : ""));

    private RunSummary() {}

    static void print(Results results, PrintWriter out) {
        List<String> lines = new ArrayList<>();
        lines.add("== Summary: "
                + (results.rows().isEmpty()
                        ? "Nothing was measured."
                        : Reliability.of(results).text()));
        TextTable.lines(COLUMNS, Headline.of(results.rows())).skip(1).forEach(lines::add);
        LinkMap links = results.links();
        if (links != null) {
            SlowLinkAnalysis analysis = new SlowLinkAnalysis(links);
            lines.add(analysis.verdict());
            lines.addAll(analysis.findings());
        }
        if (!results.skipped().isEmpty()) {
            lines.add("Skipped: " + Units.counted(results.skipped().size(), "benchmark")
                    + ". The tables give the reasons.");
        }
        out.println();
        lines.forEach(line -> TextTable.wrap(line).forEach(out::println));
        out.flush();
    }
}
