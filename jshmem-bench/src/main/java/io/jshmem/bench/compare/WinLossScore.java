package io.jshmem.bench.compare;

import java.util.Arrays;
import java.util.List;

/**
 * How the first source did against another. A ratio within 5% of 1 is a tie.
 *
 * @param geometricMean of the ratios; 1 where there are none
 */
public record WinLossScore(int wins, int ties, int losses, double geometricMean) {
    private static final double TIE = 1.05;

    /** Scores the first source against {@code source} on those of {@code lines} that have a ratio. */
    public static WinLossScore of(List<ComparisonRow> lines, int source) {
        double[] ratios = lines.stream()
                .flatMap(line -> line.ratio(source).stream())
                .mapToDouble(Double::doubleValue)
                .toArray();
        int wins = (int) Arrays.stream(ratios).filter(WinLossScore::isWin).count();
        int losses = (int) Arrays.stream(ratios).filter(WinLossScore::isLoss).count();
        double mean = Math.exp(Arrays.stream(ratios).map(Math::log).average().orElse(0));
        return new WinLossScore(wins, ratios.length - wins - losses, losses, mean);
    }

    /** Tells whether a ratio shows the first source to be faster. */
    public static boolean isWin(double ratio) {
        return ratio > TIE;
    }

    /** Tells whether a ratio shows the first source to be slower. */
    public static boolean isLoss(double ratio) {
        return ratio < 1 / TIE;
    }

    /** Returns the number of ratios. */
    public int rows() {
        return wins + ties + losses;
    }
}
