package io.jshmem.bench;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Units;
import io.jshmem.spi.TextFiles;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bounds of {@code --limits}, one per line, such as {@code put:bw 1m >= 1100 MB/s}. */
record Limits(List<Limit> limits) {
    static final Limits NONE = new Limits(List.of());

    private static final int MAX_CHARS = 1 << 20;
    private static final int MAX_LINE_CHARS = 200;
    private static final Pattern LINE = Pattern.compile(
            "(?<routine>\\w+)(?: ?: ?(?<method>\\w+))?(?: (?<size>\\d.*?))?"
                    + " ?(?<bound>>=|<=|at least|at most) ?(?<value>[1-9]\\d{0,2}(?:,\\d{3})+|\\d+)(?<fraction>\\.\\d+)? ?(?<unit>\\S+)");

    /** A unit of a limit: the value of a row that it measures, and the number of base units in it. */
    private record Unit(ToDoubleFunction<ResultRow> figure, double factor) {}

    private static final Map<String, Unit> UNITS = Map.of(
            "ns", new Unit(ResultRow::meanNs, 1),
            "us", new Unit(ResultRow::meanNs, 1e3),
            "\u00b5s", new Unit(ResultRow::meanNs, 1e3),
            "ms", new Unit(ResultRow::meanNs, 1e6),
            "s", new Unit(ResultRow::meanNs, 1e9),
            "mb/s", new Unit(ResultRow::megabytesPerSecond, 1),
            "gb/s", new Unit(ResultRow::megabytesPerSecond, 1e3),
            "mbit/s", new Unit(ResultRow::megabytesPerSecond, 1 / 8.0),
            "gbit/s", new Unit(ResultRow::megabytesPerSecond, 1e3 / 8),
            "calls/s", new Unit(ResultRow::callsPerSecond, 1));

    /** One line. An empty method and a size of 0 stand for all. */
    record Limit(
            String place, String routine, String method, long bytes, boolean isMinimum, double value, String unit) {
        boolean names(String name) {
            return name.equals(routine) || name.equals("shmem_" + routine);
        }

        boolean covers(ResultRow row) {
            return names(row.routine())
                    && (method.isEmpty() || method.equals(row.method()))
                    && (bytes == 0 || bytes == row.bytes());
        }

        double figure(ResultRow row) {
            Unit known = UNITS.getOrDefault(
                    unit.replaceFirst("^([MG])b/s$", "$1bit/s").toLowerCase(Locale.ROOT), new Unit(_ -> Double.NaN, 1));
            return known.figure.applyAsDouble(row) / known.factor;
        }
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, unless each limit is on a chosen routine. */
    static Limits read(Path file, List<Benchmark> chosen) {
        CharBuffer text = CharBuffer.allocate(MAX_CHARS + 1);
        try (Reader in = TextFiles.newReader(file)) {
            // A pipe has no size to check beforehand, so read only up to the limit.
            int read = 0;
            while (read >= 0 && text.hasRemaining()) {
                read = in.read(text);
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read --limits " + file + ": " + e, e);
        }
        if (!text.hasRemaining()) {
            throw new IllegalArgumentException("--limits " + file + " is over the limit of 1 MiB");
        }
        List<Limit> limits = new ArrayList<>();
        List<String> lines = text.flip().toString().lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index)
                    .replaceFirst("#.*", "")
                    .replaceAll("\\h+", " ")
                    .replace('\u03bc', '\u00b5')
                    .strip();
            String place = file + ":" + (index + 1);
            try {
                if (!line.isEmpty()) {
                    limits.add(parse(place, line, chosen));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
            }
        }
        if (limits.isEmpty()) {
            throw new IllegalArgumentException("--limits " + file + " has no limit, such as: put:bw 1m >= 1100 MB/s");
        }
        return new Limits(limits);
    }

    /** Returns a line for each row that misses a limit, and for each limit that met no row. */
    List<String> missed(List<ResultRow> rows) {
        List<String> missed = new ArrayList<>();
        for (Limit limit : limits) {
            List<ResultRow> covered = rows.stream().filter(limit::covers).toList();
            if (covered.isEmpty()) {
                missed.add(limit.place + ": no row was measured for this limit; check its method and size");
            }
            for (ResultRow row : covered) {
                double figure = limit.figure(row);
                if (limit.isMinimum ? figure < limit.value : figure > limit.value) {
                    missed.add(limit.place + ": " + row.routine() + " " + row.method()
                            + (row.bytes() == 0 ? "" : " " + Units.size(row.bytes())) + " has " + Units.number(figure)
                            + " " + limit.unit + ", but must have " + (limit.isMinimum ? "at least " : "at most ")
                            + Units.number(limit.value));
                }
            }
        }
        return missed;
    }

    private static Limit parse(String place, String line, List<Benchmark> chosen) {
        Matcher parts = LINE.matcher(line.toLowerCase(Locale.ROOT));
        if (line.length() > MAX_LINE_CHARS || !parts.matches() || !UNITS.containsKey(parts.group("unit"))) {
            throw new IllegalArgumentException("not a limit. Write ROUTINE[:METHOD] [SIZE], >= or <=, a number,"
                    + " and ns, us, ms, s, MB/s, GB/s, Mbit/s, Gbit/s or calls/s, such as: put:bw 1m >= 1100 MB/s."
                    + " A comment starts with #");
        }
        Limit limit = new Limit(
                place,
                parts.group("routine"),
                Objects.toString(parts.group("method"), ""),
                parts.group("size") == null ? 0 : BenchOptions.parseSize(parts.group("size")),
                parts.group("bound").matches(">=|at least"),
                Double.parseDouble(
                        parts.group("value").replace(",", "") + Objects.toString(parts.group("fraction"), "")),
                line.substring(line.length() - parts.group("unit").length()));
        if (chosen.stream().noneMatch(benchmark -> limit.names(benchmark.routine()))) {
            throw new IllegalArgumentException(
                    limit.routine + " is not among the chosen benchmarks; --list shows them");
        }
        return limit;
    }
}
