package io.jshmem.runtime.profile.report;

import java.util.List;
import java.util.Locale;

/** Formats the figures of a report. */
final class ReportFormat {
    private static final int MAX_REGION_CHARS = 36;
    private static final int MAX_SITE_CHARS = 72;

    private ReportFormat() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String time(long timeNs) {
        return scaled(timeNs, List.of("ns", "us", "ms", "s"));
    }

    static String bytes(long bytes) {
        return scaled(bytes, List.of("B", "kB", "MB", "GB", "TB", "PB"));
    }

    static String percent(double part, double whole) {
        return Math.round(100 * part / whole) + "%";
    }

    static String region(String name) {
        return '"' + printable(name, MAX_REGION_CHARS) + '"';
    }

    /** Shortens a call site to the form {@code Team.reduce at Solver.java:12 in step}. A lambda counts as its method. */
    static String site(String place) {
        return printable(
                place.replaceFirst(" at [^.]*\\.(?:lambda\\$)?([^$(]*)[^(]*\\((.*)\\)$", " at $2 in $1"),
                MAX_SITE_CHARS);
    }

    /** Returns a program's text as part of one line, of at most this length. */
    private static String printable(String text, int maxChars) {
        String plain = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
        return plain.length() <= maxChars ? plain : "..." + plain.substring(plain.length() - maxChars + 3);
    }

    private static String scaled(long amount, List<String> units) {
        double value = (double) amount;
        int unit = 0;
        for (; value >= 1000 && unit < units.size() - 1; unit++) {
            value /= 1000;
        }
        String digits = unit == 0 || value >= 100 ? "%.0f %s" : value >= 10 ? "%.1f %s" : "%.2f %s";
        return amount == 0 ? "0" : String.format(Locale.ROOT, digits, value, units.get(unit));
    }
}
