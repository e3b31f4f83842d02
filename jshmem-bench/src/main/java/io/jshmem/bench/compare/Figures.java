package io.jshmem.bench.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** How times and ratios are shown to a reader. */
public final class Figures {
    private static final MathContext FOUR_DIGITS = new MathContext(4);
    private static final MathContext TWO_DIGITS = new MathContext(2);

    private Figures() {}

    /** Returns a time in nanoseconds, without the unit. */
    public static String nanoseconds(double ns) {
        return ns == 0 ? "below clock" : number(ns);
    }

    /** Returns a number with four significant digits, or all of its whole part. */
    public static String number(double value) {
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
}
