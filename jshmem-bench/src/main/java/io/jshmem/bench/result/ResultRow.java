package io.jshmem.bench.result;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One measurement. Start from {@link #of} and add what is known with the {@code with} methods.
 *
 * @param category the suite's flag without {@code --test_}
 * @param routine the OpenSHMEM routine family, such as {@code shmem_put}
 * @param type the C name of the element type; empty where there is none
 * @param method the timed region; see {@link Methods}
 * @param bytes the payload of one call; for a collective, what one PE contributes; 0 where there is none
 * @param stride the distance between elements of a strided transfer; otherwise 0
 * @param batch the calls in one sample; above 1 the percentiles are of batch means; 0 where not known
 * @param samples the number of samples; 0 where not known
 * @param meanNs the mean time of one call; 0 means below the resolution of the clock
 * @param spread the median and the tail, where they were recorded
 * @param percentiles points for the percentile plot, in rising order
 * @param figures further numbers by name, with the unit in the name, such as {@code mb_per_s}
 * @param note a remark for the reader; empty for none
 */
public record ResultRow(
        String category,
        String routine,
        String type,
        String method,
        long bytes,
        long stride,
        long batch,
        long samples,
        double meanNs,
        @Nullable Spread spread,
        List<Percentile> percentiles,
        Map<String, Double> figures,
        String note) {

    /** The median, the 99th percentile and the largest of a row's samples, as times of one call. */
    public record Spread(double p50Ns, double p99Ns, double maxNs) {
        /** Refuses a time that is negative or not finite. */
        public Spread {
            checkTime("p50_ns", p50Ns);
            checkTime("p99_ns", p99Ns);
            checkTime("max_ns", maxNs);
        }
    }

    /** Refuses numbers that no measurement can give. */
    public ResultRow {
        checkTime("mean_ns", meanNs);
        if (bytes < 0 || batch < 0 || samples < 0) {
            throw new IllegalArgumentException(
                    "bytes, batch and samples must not be negative: " + bytes + ", " + batch + ", " + samples);
        }
        figures.forEach((name, value) -> {
            if (!Double.isFinite(value)) {
                throw new IllegalArgumentException(name + " must be finite, not " + value);
            }
        });
        percentiles = List.copyOf(percentiles);
        figures = Collections.unmodifiableMap(new LinkedHashMap<>(figures));
    }

    /** Returns a row that has only a mean. */
    public static ResultRow of(String category, String routine, String type, String method, long bytes, double meanNs) {
        return new ResultRow(category, routine, type, method, bytes, 0, 0, 0, meanNs, null, List.of(), Map.of(), "");
    }

    /** Returns this row with its sampling. */
    public ResultRow withSamples(long batch, long samples) {
        return new ResultRow(
                category,
                routine,
                type,
                method,
                bytes,
                stride,
                batch,
                samples,
                meanNs,
                spread,
                percentiles,
                figures,
                note);
    }

    /** Returns this row with its median and tail, and the points of its percentile plot, which may be none. */
    public ResultRow withSpread(double p50Ns, double p99Ns, double maxNs, List<Percentile> points) {
        Spread known = new Spread(p50Ns, p99Ns, maxNs);
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, known, points, figures, note);
    }

    /** Returns this row with the stride of its transfer. */
    public ResultRow withStride(long stride) {
        return new ResultRow(
                category,
                routine,
                type,
                method,
                bytes,
                stride,
                batch,
                samples,
                meanNs,
                spread,
                percentiles,
                figures,
                note);
    }

    /** Returns this row with one more named figure. */
    public ResultRow withFigure(String name, double value) {
        Map<String, Double> more = new LinkedHashMap<>(figures);
        more.put(name, value);
        return new ResultRow(
                category,
                routine,
                type,
                method,
                bytes,
                stride,
                batch,
                samples,
                meanNs,
                spread,
                percentiles,
                more,
                note);
    }

    /** Returns this row with a remark. */
    public ResultRow withNote(String note) {
        return new ResultRow(
                category,
                routine,
                type,
                method,
                bytes,
                stride,
                batch,
                samples,
                meanNs,
                spread,
                percentiles,
                figures,
                note);
    }

    /** Returns the payload moved a second in units of 10^6 bytes, both directions counted; 0 if there is none. */
    public double megabytesPerSecond() {
        int directions = method.equals(Methods.TWO_WAY_BANDWIDTH) ? 2 : 1;
        return meanNs == 0 ? 0 : 1e3 * directions * bytes / meanNs;
    }

    /** Returns the calls a second; 0 if the time is below the clock. */
    public double callsPerSecond() {
        return meanNs == 0 ? 0 : 1e9 / meanNs;
    }

    static void checkTime(String name, double ns) {
        if (!(ns >= 0 && Double.isFinite(ns))) {
            throw new IllegalArgumentException(name + " must be a finite time of 0 or more, not " + ns);
        }
    }
}
