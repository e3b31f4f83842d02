package io.jshmem.bench.result;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One measurement. Start from {@link #of} and add what is known with the {@code with} methods.
 *
 * @param category the suite's flag without {@code --test_}
 * @param routine the OpenSHMEM routine family, such as {@code shmem_put}
 * @param type the C name of the element type; empty where there is none
 * @param method the timed region; see {@link MethodNames}
 * @param bytes the payload of one call; for a collective, what one PE contributes; 0 where there is none
 * @param stride the distance between elements of a strided transfer; otherwise 0
 * @param batch the calls in one sample; above 1 the percentiles are of batch means; 0 where not known
 * @param samples the number of samples; 0 where not known
 * @param meanNs the mean time of one call; 0 means below the resolution of the clock
 * @param spread the median and the tail, where they were recorded
 * @param percentiles points for the percentile plot, in ascending order
 * @param figures further numbers by name, with the unit in the name, such as {@code mb_per_s}
 * @param note a remark for the reader; empty for none
 * @param interval where the mean lay in repeated passes, if there were any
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
        String note,
        @Nullable Interval interval) {

    /** The figure that gives the number of PEs of a row in a sweep over PE counts. */
    public static final String TEAM_SIZE = "team_size";

    /** The figure that gives the bandwidth of a row in which a PE sends several messages of the row's size. */
    public static final String AVERAGE_BANDWIDTH = "average_mb_per_s";

    /** Routines whose size, if they have one, is not that of data that they move. */
    private static final Pattern MOVES_NO_DATA =
            Pattern.compile("shmem_((m|c|re)alloc.*|align|free|fence|(pe_)?quiet|signal_fetch|.*_lock|test.*)");

    /** A row is noisy if its passes, or its mean and its median, are further apart than these factors. */
    private static final double STEADY_PASSES = 1.25;

    private static final double STEADY_SAMPLES = 1.5;

    /**
     * The median, the 99th percentile and the largest of a row's samples, as times of one call. A percentile is null if
     * there were too few samples for it.
     */
    public record Spread(@Nullable Double p50Ns, @Nullable Double p99Ns, double maxNs) {
        /** Rejects a time that is negative or infinite. */
        public Spread {
            checkTime("p50_ns", p50Ns == null ? 0 : p50Ns);
            checkTime("p99_ns", p99Ns == null ? 0 : p99Ns);
            checkTime("max_ns", maxNs);
        }
    }

    /** The means of the fastest and the slowest pass. */
    public record Interval(double lowNs, double highNs) {
        /** Rejects times that no passes can give. */
        public Interval {
            checkTime("low_ns", lowNs);
            checkTime("high_ns", highNs);
            if (lowNs > highNs) {
                throw new IllegalArgumentException("low_ns (" + lowNs + ") is above high_ns (" + highNs + ")");
            }
        }
    }

    /** Rejects numbers that no measurement can give. */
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
        figures = figures.size() <= 1 ? Map.copyOf(figures) : Collections.unmodifiableMap(new LinkedHashMap<>(figures));
    }

    /** Returns a row that has only a mean. */
    public static ResultRow of(String category, String routine, String type, String method, long bytes, double meanNs) {
        return new ResultRow(
                category, routine, type, method, bytes, 0, 0, 0, meanNs, null, List.of(), Map.of(), "", null);
    }

    /** Returns this row with its sampling. */
    public ResultRow withSamples(long batch, long samples) {
        return copy(stride, batch, samples, spread, percentiles, figures, note, interval);
    }

    /** Returns this row with its median and tail, and the points of its percentile plot, which may be none. */
    public ResultRow withSpread(@Nullable Double p50Ns, @Nullable Double p99Ns, double maxNs, List<Percentile> points) {
        return copy(stride, batch, samples, new Spread(p50Ns, p99Ns, maxNs), points, figures, note, interval);
    }

    /** Returns this row with the stride of its transfer. */
    public ResultRow withStride(long stride) {
        return copy(stride, batch, samples, spread, percentiles, figures, note, interval);
    }

    /** Returns this row with one more named figure. */
    public ResultRow withFigure(String name, double value) {
        Map<String, Double> more = new LinkedHashMap<>(figures);
        more.put(name, value);
        return copy(stride, batch, samples, spread, percentiles, more, note, interval);
    }

    /** Returns this row with its note replaced. */
    public ResultRow withNote(String note) {
        return copy(stride, batch, samples, spread, percentiles, figures, note, interval);
    }

    /** Returns this row with a remark appended to its note. */
    public ResultRow withRemark(String remark) {
        return withNote(note.isEmpty() ? remark : note + ", " + remark);
    }

    /** Returns this row with the means of its fastest and its slowest pass. */
    public ResultRow withInterval(double lowNs, double highNs) {
        return copy(stride, batch, samples, spread, percentiles, figures, note, new Interval(lowNs, highNs));
    }

    /** Returns the lower end of the interval, or the mean if there is none. */
    public double lowNs() {
        return interval == null ? meanNs : Math.min(meanNs, interval.lowNs);
    }

    /** Returns the upper end of the interval, or the mean if there is none. */
    public double highNs() {
        return interval == null ? meanNs : Math.max(meanNs, interval.highNs);
    }

    /** Tells whether the passes disagree, or a few samples make up much of the mean, so that it should not be quoted. */
    public boolean isNoisy() {
        return highNs() > STEADY_PASSES * lowNs()
                || (spread != null && spread.p50Ns != null && meanNs > STEADY_SAMPLES * spread.p50Ns);
    }

    /** Tells whether the row has a bandwidth. */
    public boolean movesData() {
        return bytes > 0 && !MOVES_NO_DATA.matcher(routine).matches();
    }

    /** Returns the payload moved per second in units of 10^6 bytes, for {@code bibw} in both directions; 0 if there is none. */
    public double megabytesPerSecond() {
        int directions = method.equals(MethodNames.TWO_WAY_BANDWIDTH) ? 2 : 1;
        return meanNs == 0 || !movesData()
                ? 0
                : figures.getOrDefault(AVERAGE_BANDWIDTH, 1e3 * directions * bytes / meanNs);
    }

    /** Returns the calls per second; 0 if the time is below the clock. */
    public double callsPerSecond() {
        return meanNs == 0 ? 0 : 1e9 / meanNs;
    }

    static void checkTime(String name, double ns) {
        if (!(ns >= 0 && Double.isFinite(ns))) {
            throw new IllegalArgumentException(name + " must be a finite time of 0 or more, not " + ns);
        }
    }

    private ResultRow copy(
            long stride,
            long batch,
            long samples,
            @Nullable Spread spread,
            List<Percentile> percentiles,
            Map<String, Double> figures,
            String note,
            @Nullable Interval interval) {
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
                note,
                interval);
    }
}
