package io.jshmem.bench.result;

import java.util.Map;
import java.util.Set;

/**
 * What the machine gave the PEs while a row was sampled. A <i>hop</i> is the time in which a store on one core reaches
 * another. It depends on where the system has placed the two, and a row in which PEs exchange data follows it.
 *
 * @param hopNs the hop between the cores of the first pair; 0 if it is not known
 * @param maxHopNs the longer hop if the cores moved during the row, and otherwise {@code hopNs}
 * @param waitPercent the largest share of the time in which a calling PE was ready to run and had no core
 */
public record CoreConditions(double hopNs, double maxHopNs, double waitPercent) {
    private static final String HOP = "hop_ns";
    private static final String MAX_HOP = "max_hop_ns";
    private static final String WAIT = "core_wait_percent";

    /** The names of the figures that hold the conditions of a row. */
    static final Set<String> FIGURES = Set.of(HOP, MAX_HOP, WAIT);

    private static final double SAME_HOP = 1.5;
    private static final double BUSY_PERCENT = 10;

    /** Takes the hops before and after a row, each 0 if it is not known. */
    public static CoreConditions of(double beforeNs, double afterNs, double waitPercent) {
        double longer = Math.max(beforeNs, afterNs);
        return new CoreConditions(
                beforeNs > 0 && afterNs > 0 ? Math.min(beforeNs, afterNs) : longer, longer, waitPercent);
    }

    public static CoreConditions of(ResultRow row) {
        Map<String, Double> figures = row.figures();
        return of(figures.getOrDefault(HOP, 0.0), figures.getOrDefault(MAX_HOP, 0.0), figures.getOrDefault(WAIT, 0.0));
    }

    /** Takes two hops that are nearly equal as one. */
    public CoreConditions {
        maxHopNs = maxHopNs > SAME_HOP * hopNs ? maxHopNs : hopNs;
    }

    /** Returns a row with these conditions among its figures. */
    public ResultRow addTo(ResultRow row) {
        ResultRow known = hopNs > 0 ? row.withFigure(HOP, hopNs) : row;
        known = moved() ? known.withFigure(MAX_HOP, maxHopNs) : known;
        return waitPercent >= 1 ? known.withFigure(WAIT, Math.rint(waitPercent)) : known;
    }

    /** Returns a row whose figures were the raw readings, with the figures that {@link #addTo} gives instead. */
    public static ResultRow normalize(ResultRow row) {
        return of(row).addTo(row.withoutFigures(FIGURES));
    }

    public boolean moved() {
        return maxHopNs > hopNs;
    }

    public boolean waitedForCore() {
        return waitPercent >= BUSY_PERCENT;
    }

    /** Returns the factor by which the hops of two rows differ; 1 if they are alike, or one is not known. */
    public double hopFactor(CoreConditions other) {
        double factor = hopNs > 0 && other.hopNs > 0 ? Math.max(maxHopNs / other.hopNs, other.maxHopNs / hopNs) : 1;
        return factor > SAME_HOP ? factor : 1;
    }

    /** Tells whether two rows had cores to themselves, and like hops as far as is known. */
    public boolean isLike(CoreConditions other) {
        return hopFactor(other) == 1 && !waitedForCore() && !other.waitedForCore();
    }
}
