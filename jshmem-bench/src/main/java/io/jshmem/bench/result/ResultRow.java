package io.jshmem.bench.result;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * @param spread what is known of the times around the mean
 * @param figures further numbers by name, with the unit in the name, such as {@code mb_per_s}
 * @param note a remark for the reader; empty for none
 */
@JsonIgnoreProperties({"noisy", "link", "link_bandwidth", "linkBandwidth"})
public record ResultRow(
        String category,
        String routine,
        String type,
        String method,
        long bytes,
        @JsonInclude(NON_DEFAULT) long stride,
        @JsonInclude(NON_DEFAULT) long batch,
        @JsonInclude(NON_DEFAULT) long samples,
        double meanNs,
        @JsonUnwrapped Spread spread,
        @JsonInclude(NON_EMPTY) Map<String, Double> figures,
        @JsonInclude(NON_EMPTY) String note) {

    /** The routine of the rows that measure the links between hosts. */
    public static final String LINK = "link";

    /** The figure of a row whose time is the CPU time that a PE uses in a second. */
    public static final String CPU_PERCENT = "cpu_percent";

    /** The figures that give the least, the mean and the most of the PEs' own times in a collective. */
    public static final String PE_MIN = "pe_min_ns";

    public static final String PE_MEAN = "pe_mean_ns";
    public static final String PE_MAX = "pe_max_ns";

    /** The note of a row whose loop was not optimized in time. */
    public static final String NOT_COMPILED = "loop not compiled by C2";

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
     * Times of one call, each null if it is not known. A percentile is not known if there were too few samples for it.
     *
     * @param lowNs the mean of the fastest pass, if there were several
     * @param highNs the mean of the slowest pass
     * @param percentiles points for the percentile plot, in ascending order
     */
    public record Spread(
            @Nullable Double lowNs,
            @Nullable Double highNs,
            @Nullable Double p50Ns,
            @Nullable Double p99Ns,
            @Nullable Double maxNs,
            @JsonInclude(NON_EMPTY) List<Percentile> percentiles) {
        public static final Spread NONE = new Spread(null, null, null, null, null, List.of());

        /** Rejects times that no measurement can give. */
        public Spread {
            checkTime("low_ns", lowNs);
            checkTime("high_ns", highNs);
            checkTime("p50_ns", p50Ns);
            checkTime("p99_ns", p99Ns);
            checkTime("max_ns", maxNs);
            if (lowNs != null && highNs != null && lowNs > highNs) {
                throw new IllegalArgumentException("low_ns (" + lowNs + ") is above high_ns (" + highNs + ")");
            }
            percentiles = List.copyOf(percentiles);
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
        // Imported rows may be millions, and have no spread.
        spread = spread.equals(Spread.NONE) ? Spread.NONE : spread;
        figures = figures.size() <= 1 ? Map.copyOf(figures) : Collections.unmodifiableMap(new LinkedHashMap<>(figures));
    }

    /** Returns a row that has only a mean. */
    public static ResultRow of(String category, String routine, String type, String method, long bytes, double meanNs) {
        return new ResultRow(category, routine, type, method, bytes, 0, 0, 0, meanNs, Spread.NONE, Map.of(), "");
    }

    /** Returns this row with another method and size. */
    public ResultRow withMethod(String method, long bytes) {
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, figures, note);
    }

    /** Returns this row with its sampling. */
    public ResultRow withSamples(long batch, long samples) {
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, figures, note);
    }

    /** Returns this row with its median and tail, and the points of its percentile plot, which may be none. */
    public ResultRow withSpread(@Nullable Double p50Ns, @Nullable Double p99Ns, double maxNs, List<Percentile> points) {
        return with(new Spread(spread.lowNs(), spread.highNs(), p50Ns, p99Ns, maxNs, points));
    }

    /** Returns this row with the stride of its transfer. */
    public ResultRow withStride(long stride) {
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, figures, note);
    }

    /** Returns this row with one more named figure. */
    public ResultRow withFigure(String name, double value) {
        Map<String, Double> more = new LinkedHashMap<>(figures);
        more.put(name, value);
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, more, note);
    }

    ResultRow withoutFigures(Set<String> names) {
        Map<String, Double> fewer = new LinkedHashMap<>(figures);
        fewer.keySet().removeAll(names);
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, fewer, note);
    }

    /** Returns this row with its note replaced. */
    public ResultRow withNote(String note) {
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, figures, note);
    }

    /** Returns this row with a remark appended to its note. */
    public ResultRow withRemark(String remark) {
        return withNote(note.isEmpty() ? remark : note + ", " + remark);
    }

    /** Returns this row with the means of its fastest and its slowest pass. */
    public ResultRow withInterval(double lowNs, double highNs) {
        return with(new Spread(lowNs, highNs, spread.p50Ns(), spread.p99Ns(), spread.maxNs(), spread.percentiles()));
    }

    /** Returns the lower end of the interval, or the mean if there is none. */
    public double lowNs() {
        return spread.lowNs == null ? meanNs : Math.min(meanNs, spread.lowNs);
    }

    /** Returns the upper end of the interval, or the mean if there is none. */
    public double highNs() {
        return spread.highNs == null ? meanNs : Math.max(meanNs, spread.highNs);
    }

    /**
     * Tells whether the row should not be quoted: its passes disagree, a few samples make up much of its mean, or its PEs
     * moved between cores or waited for one.
     */
    public boolean isNoisy() {
        CoreConditions cores = CoreConditions.of(this);
        return highNs() > STEADY_PASSES * lowNs()
                || (spread.p50Ns != null && meanNs > STEADY_SAMPLES * spread.p50Ns)
                || cores.moved()
                || cores.waitedForCore();
    }

    /** Tells whether the row belongs to a test of the links between hosts. */
    public boolean isLink() {
        return routine.equals(LINK);
    }

    /** Tells whether the row gives the bandwidth of links. Its time is then only another form of that. */
    public boolean isLinkBandwidth() {
        return isLink() && !method.endsWith(MethodNames.LATENCY);
    }

    /** Returns the routine, method and size in words. */
    public String describe() {
        return routine + " (" + method + (stride == 0 ? "" : ", stride " + stride)
                + (bytes == 0 ? "" : ", " + Units.size(bytes)) + ")";
    }

    /** Tells whether the row has a bandwidth. */
    public boolean movesData() {
        return bytes > 0
                && (!isLink() || isLinkBandwidth())
                && !MOVES_NO_DATA.matcher(routine).matches();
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

    static void checkTime(String name, @Nullable Double ns) {
        if (ns != null && !(ns >= 0 && Double.isFinite(ns))) {
            throw new IllegalArgumentException(name + " must be a finite time of 0 or more, not " + ns);
        }
    }

    private ResultRow with(Spread spread) {
        return new ResultRow(
                category, routine, type, method, bytes, stride, batch, samples, meanNs, spread, figures, note);
    }
}
