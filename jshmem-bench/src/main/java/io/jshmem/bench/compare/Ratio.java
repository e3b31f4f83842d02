package io.jshmem.bench.compare;

import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.SlowLinkAnalysis;

/**
 * Another source's mean time over the first source's, for one pair of rows.
 *
 * @param low the least ratio that the noise of the two rows allows
 * @param high the greatest
 */
public record Ratio(double value, double low, double high, Outcome outcome) {
    /** What a pair shows about the first source. */
    public enum Outcome {
        FASTER,
        TIE,
        SLOWER,
        /** The pair shows nothing, and counts in no mean. */
        WITHIN_NOISE
    }

    private static final double TIE = 1.05;

    private static final int FEW_SAMPLES = 5;
    private static final int MANY_SAMPLES = 100;

    /** The margin of a row whose code may not have been optimized yet. */
    private static final double COLD_MARGIN = 10;

    private static final double BRIEF_MARGIN = 1.25;

    /** Where a JVM puts its code and its stack changes the time of so short a call by up to this factor. */
    private static final double SHORT_CALL_MARGIN = 2;

    private static final double SHORT_CALL_NS = 20;

    /** The CPU time of an idle PE is mostly the cost of waking, and varies by this much in a second. */
    private static final double IDLE_NOISE_NS = 30e6;

    /** The times that a row could as well have had: those of its passes, and of the middle half of its samples. */
    private record Range(double lowNs, double highNs) {
        static Range of(ResultRow row) {
            return of(row, 25, 75);
        }

        static Range of(ResultRow row, double fromPercent, double toPercent) {
            double low = row.lowNs();
            double high = row.highNs();
            Double median = row.spread().p50Ns();
            if (median != null && median > 0) {
                low = Math.min(low, median);
                high = Math.max(high, median);
            }
            for (Percentile point : row.spread().percentiles()) {
                if (point.percent() >= fromPercent && point.percent() <= toPercent && point.ns() > 0) {
                    low = Math.min(low, point.ns());
                    high = Math.max(high, point.ns());
                }
            }
            if (row.isLink() && !row.isLinkBandwidth()) {
                high += SlowLinkAnalysis.MIN_DELAY_NS;
            } else if (row.figures().containsKey(ResultRow.CPU_PERCENT)) {
                high += IDLE_NOISE_NS;
            }
            return new Range(low > 0 ? low : row.meanNs(), high);
        }
    }

    /** Takes two rows whose means are above 0. One wins if the gap between their ranges exceeds the margin of each. */
    static Ratio of(ResultRow first, ResultRow other) {
        double value = other.meanNs() / first.meanNs();
        CoreConditions firstCores = CoreConditions.of(first);
        CoreConditions otherCores = CoreConditions.of(other);
        double hops = firstCores.hopFactor(otherCores);
        double low = Range.of(other).lowNs / Range.of(first).highNs / hops;
        double high = Range.of(other).highNs / Range.of(first).lowNs * hops;
        if (firstCores.waitedForCore() || otherCores.waitedForCore()) {
            // The wait can make a row a hundred times slower, or a contended lock twenty times faster.
            return new Ratio(value, Math.min(1, low), Math.max(1, high), Outcome.WITHIN_NOISE);
        }
        double margin = Math.max(margin(first), margin(other));
        Outcome outcome = Outcome.WITHIN_NOISE;
        if (low > margin && isClearInSinglePasses(first, other)) {
            outcome = Outcome.FASTER;
        } else if (high < 1 / margin && isClearInSinglePasses(other, first)) {
            outcome = Outcome.SLOWER;
        } else if (value <= TIE && value >= 1 / TIE && hops == 1 && !first.isNoisy() && !other.isNoisy()) {
            outcome = Outcome.TIE;
        }
        return new Ratio(value, low, high, outcome);
    }

    /** A call may have a fast and a slow mode, and one pass may spend nearly all its samples in either. */
    private static boolean isClearInSinglePasses(ResultRow faster, ResultRow slower) {
        if (!isOneSampledPass(faster) || !isOneSampledPass(slower)) {
            return true;
        }
        double gap = Range.of(slower, 0, 99).lowNs / Range.of(faster, 0, 99).highNs;
        return gap > (faster.meanNs() < SHORT_CALL_NS ? SHORT_CALL_MARGIN : TIE);
    }

    private static boolean isOneSampledPass(ResultRow row) {
        return row.spread().maxNs() != null && row.samples() > 0 && row.spread().lowNs() == null;
    }

    /** Returns the factor by which a row may be further off than its range shows. */
    private static double margin(ResultRow row) {
        Range range = Range.of(row);
        double margin = Math.max(TIE, row.isNoisy() ? range.highNs / range.lowNs : 1);
        boolean oneSampledPass = isOneSampledPass(row);
        if (row.note().contains(ResultRow.NOT_COMPILED) || (oneSampledPass && row.samples() < FEW_SAMPLES)) {
            return Math.max(margin, COLD_MARGIN);
        }
        return oneSampledPass && row.samples() < MANY_SAMPLES ? Math.max(margin, BRIEF_MARGIN) : margin;
    }
}
