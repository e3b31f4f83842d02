package io.jshmem.bench.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/**
 * What was measured from each host to each other one. Row i of a table is what starts at host i, and its own entry is 0.
 *
 * @param latencyNs the time of an 8-byte get
 * @param megabytesPerSecond the bandwidth of puts
 */
public record LinkMap(
        List<String> hosts,
        List<List<Double>> latencyNs,
        @JsonProperty("mb_per_s") List<List<Double>> megabytesPerSecond) {
    /** Rejects tables that do not fit the hosts. */
    public LinkMap {
        hosts = List.copyOf(hosts);
        latencyNs = checked(latencyNs, hosts.size());
        megabytesPerSecond = checked(megabytesPerSecond, hosts.size());
    }

    public double latencyNs(int from, int to) {
        return latencyNs.get(from).get(to);
    }

    public double megabytesPerSecond(int from, int to) {
        return megabytesPerSecond.get(from).get(to);
    }

    /** Returns the map of some of the hosts, in the given order. */
    LinkMap among(List<String> names) {
        List<Integer> indexes = names.stream().map(hosts::indexOf).toList();
        return new LinkMap(names, among(latencyNs, indexes), among(megabytesPerSecond, indexes));
    }

    private static List<List<Double>> among(List<List<Double>> table, List<Integer> indexes) {
        return indexes.stream()
                .map(from -> indexes.stream().map(table.get(from)::get).toList())
                .toList();
    }

    /** Returns a value for each link between two different hosts, in ascending order. */
    public double[] sorted(ToDoubleBiFunction<Integer, Integer> valueOfLink) {
        int size = hosts.size();
        return IntStream.range(0, size * size)
                .filter(link -> link / size != link % size)
                .mapToDouble(link -> valueOfLink.applyAsDouble(link / size, link % size))
                .sorted()
                .toArray();
    }

    private static List<List<Double>> checked(List<List<Double>> table, int size) {
        if (size < 2 || table.size() != size || table.stream().anyMatch(row -> row.size() != size)) {
            throw new IllegalArgumentException(
                    "\"links\" must have two hosts or more, and tables with a row and a column for each");
        }
        if (table.stream().flatMap(List::stream).anyMatch(value -> !(value >= 0 && Double.isFinite(value)))) {
            throw new IllegalArgumentException("the figures of \"links\" must be finite numbers of 0 or more");
        }
        return table.stream().map(List::copyOf).toList();
    }
}
