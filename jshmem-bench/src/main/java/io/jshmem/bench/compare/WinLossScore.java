package io.jshmem.bench.compare;

import io.jshmem.bench.compare.Ratio.Outcome;
import io.jshmem.bench.result.Units;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How the first source did against another, on some lines of a comparison. */
public final class WinLossScore {
    private static final int EXTREMES = 5;

    /** A line and its ratio. */
    public record Pair(ComparisonRow line, Ratio ratio) {}

    private final List<Pair> pairs;

    /** Scores the first source against {@code source} on those of {@code lines} that have a ratio. */
    public WinLossScore(List<ComparisonRow> lines, int source) {
        pairs = lines.stream()
                .flatMap(line -> line.ratio(source).map(ratio -> new Pair(line, ratio)).stream())
                .toList();
    }

    public boolean isEmpty() {
        return pairs.isEmpty();
    }

    public long count(Outcome outcome) {
        return pairs.stream().filter(pair -> pair.ratio.outcome() == outcome).count();
    }

    /** Returns the geometric mean of the ratios that are not within their noise, with those of their bounds. */
    public String geometricMean() {
        if (count(Outcome.WITHIN_NOISE) == pairs.size()) {
            return "none";
        }
        String low = mean(Ratio::low);
        String high = mean(Ratio::high);
        return mean(Ratio::value) + (low.equals(high) ? "" : " (" + low + " to " + high + ")");
    }

    /** Returns the few largest wins or losses, the largest first. */
    public List<Pair> largest(Outcome outcome) {
        return pairs.stream()
                .filter(pair -> pair.ratio.outcome() == outcome)
                .sorted(Comparator.comparingDouble(pair -> -Math.abs(Math.log(pair.ratio.value()))))
                .limit(EXTREMES)
                .toList();
    }

    /** Returns the counts and the mean in words. */
    public String describe() {
        return isEmpty()
                ? "no rows to compare; a pair needs the same routine, method and size"
                : count(Outcome.FASTER) + " faster, " + count(Outcome.TIE) + " tied, " + count(Outcome.SLOWER)
                        + " slower, " + count(Outcome.WITHIN_NOISE) + " within noise; geometric mean "
                        + geometricMean();
    }

    private String mean(ToDoubleFunction<Ratio> part) {
        return Units.ratio(Math.exp(pairs.stream()
                .map(Pair::ratio)
                .filter(ratio -> ratio.outcome() != Outcome.WITHIN_NOISE)
                .mapToDouble(part)
                .map(Math::log)
                .average()
                .orElseThrow()));
    }
}
