package io.jshmem.bench.result;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Formats values for display, by default with three significant digits and a suitable unit. */
public final class Units {
    private static final List<String> TIMES = List.of(" ns", " us", " ms", " s");
    private static final List<String> SIZES = List.of(" B", " KiB", " MiB", " GiB");
    private static final List<String> BANDWIDTHS = List.of(" MB/s", " GB/s", " TB/s");
    private static final List<String> COUNTS = List.of("", "k", "M", "G");
    private static final MathContext FOUR_DIGITS = new MathContext(4);
    private static final MathContext TWO_DIGITS = new MathContext(2);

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

    /** Returns a number with a noun, as in {@code 1 PE} and {@code 2 PEs}. */
    public static String counted(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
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

    /** Returns a number with four significant digits, or all of its whole part. */
    public static String fourDigits(double value) {
        return Math.abs(value) >= 1000 || !Double.isFinite(value)
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(FOUR_DIGITS)
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** Returns a ratio such as {@code 1.25x}; a small one keeps two digits. */
    public static String ratio(double ratio) {
        if (!Double.isFinite(ratio)) {
            return ratio + "x";
        }
        BigDecimal exact = BigDecimal.valueOf(ratio);
        return (ratio >= 0.1 ? exact.setScale(2, RoundingMode.HALF_UP) : exact.round(TWO_DIGITS)).toPlainString() + "x";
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
