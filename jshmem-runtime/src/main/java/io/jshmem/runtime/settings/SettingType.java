package io.jshmem.runtime.settings;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms that a setting's value can take. */
enum SettingType {
    TEXT("text with no NUL in it", "[^\\x00]*"),
    PATH("a file's name with no NUL in it", "[^\\x00]*"),
    FLAG("true or false", "true|false|yes|no|on|off|1|0"),
    NUMBER("a whole number", "\\d{1,18}"),
    SECONDS("a number of seconds above 0", "(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)"),
    FRACTION("a number from 0 to below 1, such as 0.05", "0|0?\\.\\d+"),
    SIZE("a size such as 4096, 512k, 64m or 1.5g", "(\\d+(\\.\\d*)?|\\.\\d+)(e[+-]?\\d{1,3})?([kmgt].*)?"),
    COUNTS("a list of counts such as 2,1,2", "[1-9]\\d{0,5}+(?:,[1-9]\\d{0,5}+)*+"),
    PORTS("a range of ports such as 40000-40063", "\\d{1,5}-\\d{1,5}"),
    ENDPOINT("a host and a port such as node1:7400", "([\\w.-]+|\\[[\\w:.%]+]):\\d{1,5}"),
    TRANSPORT("auto, shm, net, tcp or udp", "auto|shm|net|tcp|udp");

    private final String expected;
    private final String pattern;

    SettingType(String expected, String pattern) {
        this.expected = expected;
        this.pattern = pattern;
    }

    String expected() {
        return expected;
    }

    boolean accepts(String value) {
        return value.length() <= longest() && value.toLowerCase(Locale.ROOT).matches(pattern);
    }

    /** Returns the most characters of a value. */
    int longest() {
        return this == COUNTS ? 1 << 17 : 4096;
    }

    /**
     * Reads a {@link #SIZE} by OpenSHMEM's rule: round up, and ignore what follows the suffix letter. It does without
     * {@code BigDecimal}, whose class takes every PE tens of milliseconds to initialize.
     */
    static long bytes(String size) {
        Matcher parts =
                Pattern.compile("(\\d*)\\.?(\\d*)(?:e([+-]?\\d+))?(.?).*").matcher(size.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(size + " is not " + SIZE.expected);
        }
        int exponent = (parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)))
                - parts.group(2).length();
        int power = parts.group(4).isEmpty() ? 0 : "kmgt".indexOf(parts.group(4)) + 1;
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
