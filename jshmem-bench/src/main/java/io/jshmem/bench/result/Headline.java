package io.jshmem.bench.result;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One of the few figures that sum up a run.
 *
 * @param name what the row measures, in words
 */
public record Headline(String name, Figure figure, ResultRow row) {
    /** The value that a headline shows. */
    public enum Figure {
        /** The time at the smallest size. */
        TIME,
        /** The rate at the smallest size. */
        RATE,
        /** The bandwidth at the largest size. */
        BANDWIDTH
    }

    /** A headline and the rows that can supply it, as {@code routine:method} in order of preference. */
    private record Topic(String name, Figure figure, List<String> rows) {
        Topic(String name, Figure figure, String... rows) {
            this(name, figure, List.of(rows));
        }
    }

    private static final List<Topic> TOPICS = List.of(
            new Topic("put and quiet", Figure.TIME, "shmem_p:latency", "shmem_put:latency"),
            new Topic("get", Figure.TIME, "shmem_g:latency", "shmem_get:latency"),
            new Topic("fetch-add", Figure.TIME, "shmem_atomic_fetch_add:latency"),
            new Topic("ping-pong, whole trip", Figure.TIME, "shmem_wait_until:" + MethodNames.PING_PONG),
            new Topic("rate of puts", Figure.RATE, "shmem_p:rate", "shmem_put:rate"),
            new Topic("put bandwidth", Figure.BANDWIDTH, "shmem_put:bw", "shmem_put:latency"),
            new Topic("get bandwidth", Figure.BANDWIDTH, "shmem_get:bw", "shmem_get:latency"),
            new Topic("barrier", Figure.TIME, "shmem_barrier_all:latency"),
            new Topic("sum", Figure.TIME, "shmem_sum_reduce:latency"),
            new Topic("get on the median link", Figure.TIME, "link:median_latency"),
            new Topic("median link", Figure.BANDWIDTH, "link:median_bw"),
            new Topic("worst link", Figure.BANDWIDTH, "link:worst_bw"),
            new Topic("bisection", Figure.BANDWIDTH, "link:bisection"));

    private static final int MAX_OTHER_ROWS = 9;

    /** Returns the usual headlines that these rows have. If they have none, it returns the first few rows. */
    public static List<Headline> of(List<ResultRow> rows) {
        List<Headline> usual =
                TOPICS.stream().flatMap(topic -> find(topic, rows).stream()).toList();
        return !usual.isEmpty()
                ? usual
                : rows.stream()
                        .limit(MAX_OTHER_ROWS)
                        .map(row -> row.bytes() >= 1 << 20 && row.movesData()
                                ? new Headline("bandwidth", Figure.BANDWIDTH, row)
                                : new Headline("time", Figure.TIME, row))
                        .toList();
    }

    /** Returns the figure with its unit. */
    public String text() {
        return switch (row.meanNs() == 0 ? Figure.TIME : figure) {
            case TIME -> Units.time(row.meanNs());
            case RATE -> Units.count(row.callsPerSecond()) + " calls/s";
            case BANDWIDTH -> Units.bandwidth(row.megabytesPerSecond());
        };
    }

    private static Optional<Headline> find(Topic topic, List<ResultRow> rows) {
        Comparator<ResultRow> rising = Comparator.comparingLong(ResultRow::bytes);
        return topic.rows.stream()
                .flatMap(name -> rows.stream()
                        .filter(row ->
                                name.startsWith(row.routine()) && name.equals(row.routine() + ":" + row.method()))
                        .min(topic.figure == Figure.BANDWIDTH ? rising.reversed() : rising)
                        .stream())
                .findFirst()
                .map(row -> new Headline(topic.name, topic.figure, row));
    }
}
