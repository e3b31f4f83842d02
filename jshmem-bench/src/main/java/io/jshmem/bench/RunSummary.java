package io.jshmem.bench;

import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.SlowLinkAnalysis;
import io.jshmem.bench.result.TableColumn;
import io.jshmem.bench.result.TextTable;
import io.jshmem.bench.result.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Prints the short summary at the end of a run. */
final class RunSummary {
    private static final int MAX_ROWS = 9;

    /** The value that a summary line shows. */
    private enum Figure {
        /** The time at the smallest size. */
        TIME,
        /** The rate at the smallest size. */
        RATE,
        /** The bandwidth at the largest size. */
        BANDWIDTH
    }

    /** A summary line and the rows that can supply it, as {@code routine:method} in order of preference. */
    private record Topic(String name, Figure figure, List<String> rows) {
        Topic(String name, Figure figure, String... rows) {
            this(name, figure, List.of(rows));
        }
    }

    private static final List<Topic> TOPICS = List.of(
            new Topic("put and quiet", Figure.TIME, "p:latency", "put:latency"),
            new Topic("get", Figure.TIME, "g:latency", "get:latency"),
            new Topic("fetch-add", Figure.TIME, "atomic_fetch_add:latency"),
            new Topic("ping-pong, whole trip", Figure.TIME, "wait_until:" + MethodNames.PING_PONG),
            new Topic("rate of puts", Figure.RATE, "p:rate", "put:rate"),
            new Topic("put bandwidth", Figure.BANDWIDTH, "put:bw", "put:latency"),
            new Topic("get bandwidth", Figure.BANDWIDTH, "get:bw", "get:latency"),
            new Topic("barrier", Figure.TIME, "barrier_all:latency"),
            new Topic("sum", Figure.TIME, "sum_reduce:latency"));

    private RunSummary() {}

    static void print(Results results, PrintWriter out) {
        List<List<String>> lines = new ArrayList<>();
        TOPICS.forEach(topic -> find(topic, results.rows()).ifPresent(row -> lines.add(cells(topic, row))));
        if (lines.isEmpty()) {
            for (ResultRow row : results.rows().stream().limit(MAX_ROWS).toList()) {
                Figure figure = row.bytes() >= 1 << 20 && row.movesData() ? Figure.BANDWIDTH : Figure.TIME;
                lines.add(cells(new Topic(row.routine() + " " + row.method(), figure), row));
            }
        }
        out.println();
        out.println("== Summary of " + Units.counted(results.rows().size(), "row") + ": "
                + results.rows().stream().filter(ResultRow::isNoisy).count() + " too noisy to quote, "
                + results.skipped().size() + " skipped");
        List<TableColumn<List<String>>> columns = List.of(
                TableColumn.text("", List::getFirst),
                new TableColumn<>("", TableColumn.Kind.NUMBER, line -> line.get(1), _ -> null),
                new TableColumn<>("", TableColumn.Kind.NUMBER, line -> line.get(2), _ -> null),
                TableColumn.text("", List::getLast));
        TextTable.lines(columns, lines).skip(1).forEach(out::println);
        LinkMap links = results.links();
        if (links != null) {
            SlowLinkAnalysis analysis = new SlowLinkAnalysis(links);
            List<String> findings = analysis.findings();
            out.println("Between " + links.hosts().size() + " hosts the typical link has "
                    + Units.bandwidth(analysis.typicalBandwidth()) + " and " + Units.time(analysis.typicalLatencyNs())
                    + (findings.isEmpty() ? ", and none is far behind." : ", but:"));
            findings.forEach(out::println);
        }
        out.flush();
    }

    private static Optional<ResultRow> find(Topic topic, List<ResultRow> rows) {
        Comparator<ResultRow> rising = Comparator.comparingLong(ResultRow::bytes);
        return topic.rows.stream()
                .flatMap(name -> rows.stream()
                        .filter(row -> (row.routine() + ":" + row.method()).equals("shmem_" + name))
                        .min(topic.figure == Figure.BANDWIDTH ? rising.reversed() : rising)
                        .stream())
                .findFirst();
    }

    private static List<String> cells(Topic topic, ResultRow row) {
        String figure = switch (topic.figure) {
            case TIME -> Units.time(row.meanNs());
            case RATE -> Units.count(row.callsPerSecond()) + " calls/s";
            case BANDWIDTH -> Units.bandwidth(row.megabytesPerSecond());
        };
        return List.of(
                topic.name, row.bytes() == 0 ? "" : Units.size(row.bytes()), figure, row.isNoisy() ? "noisy" : "");
    }
}
