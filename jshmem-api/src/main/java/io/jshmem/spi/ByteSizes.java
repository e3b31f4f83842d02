package io.jshmem.spi;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses sizes such as {@code 4096}, {@code 64k}, {@code 1.5 MiB} and {@code 1e6}. */
public final class ByteSizes {
    private static final Pattern SIZE =
            Pattern.compile("(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:e([+-]?\\d{1,3}))? ?(?:([kmgt]).*|b)?");

    private ByteSizes() {}

    /**
     * Returns the number of bytes, or {@link Long#MAX_VALUE} if it is larger. As OpenSHMEM specifies, a fraction of a
     * byte is rounded up, and whatever follows the suffix letter is ignored.
     *
     * @throws IllegalArgumentException if the text is not a size
     */
    public static long parse(String text) {
        Matcher parts = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a size; write it like 4096, 512k, 64m or 1.5g");
        }
        int exponent = (parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)))
                - parts.group(2).length();
        int power = parts.group(4) == null ? 0 : "kmgt".indexOf(parts.group(4)) + 1;
        // BigDecimal would be simpler, but initializing it costs every PE tens of milliseconds.
        BigInteger divisor = BigInteger.TEN.pow(Math.max(0, -exponent));
        return new BigInteger(parts.group(1) + parts.group(2))
                .multiply(BigInteger.TEN.pow(Math.max(0, exponent)))
                .shiftLeft(10 * power)
                .add(divisor.subtract(BigInteger.ONE))
                .divide(divisor)
                .min(BigInteger.valueOf(Long.MAX_VALUE))
                .longValueExact();
    }
}
