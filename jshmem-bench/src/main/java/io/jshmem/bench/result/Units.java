package io.jshmem.bench.result;

import java.util.List;
import java.util.Locale;

/** Figures as a reader wants them: three digits, and the unit that suits. */
public final class Units {
    private static final List<String> TIMES = List.of(" ns", " us", " ms", " s");
    private static final List<String> SIZES = List.of(" B", " KiB", " MiB", " GiB");
    private static final List<String> BANDWIDTHS = List.of(" MB/s", " GB/s", " TB/s");
    private static final List<String> COUNTS = List.of("", "k", "M", "G");

    private Units() {}

    public static String time(double ns) {
        return ns == 0 ? "below clock" : scaled(ns, TIMES);
    }

    public static String bandwidth(double megabytesPerSecond) {
        return scaled(megabytesPerSecond, BANDWIDTHS);
    }

    public static String count(double count) {
        return scaled(count, COUNTS);
    }

    /** Returns a size exactly, in the largest unit that divides it. */
    public static String size(long bytes) {
        int step = bytes == 0 ? 0 : Math.min(SIZES.size() - 1, Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * step)) + SIZES.get(step);
    }

    /** Returns three digits, or all of a larger whole part. */
    public static String number(double value) {
        if (value < 0.1 || value >= 1e15) {
            return value == 0 ? "0" : String.format(Locale.ROOT, "%.2g", value);
        }
        int scale = value >= 99.95 ? 1 : value >= 9.995 ? 10 : 100;
        long digits = Math.round(value * scale);
        // A formatter would take most of the time of a large table.
        return digits / scale
                + (scale == 1 ? "" : "." + Long.toString(scale + digits % scale).substring(1));
    }

    private static String scaled(double value, List<String> units) {
        int step = 0;
        double rest = value;
        for (; rest >= 999.5 && step < units.size() - 1; step++) {
            rest /= 1000;
        }
        return number(rest) + units.get(step);
    }
}
