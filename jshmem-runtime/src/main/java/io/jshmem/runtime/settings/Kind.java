package io.jshmem.runtime.settings;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** The forms that a setting's value can take. */
enum Kind {
    TEXT("any text", "(?s).*"),
    FLAG("true or false", "true|false|yes|no|on|off|1|0"),
    NUMBER("a whole number", "\\d{1,18}"),
    SECONDS("a number of seconds above 0", "(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)"),
    FRACTION("a number from 0 to below 1, such as 0.05", "0|0?\\.\\d+"),
    SIZE("a size such as 4096, 512k, 64m or 1.5g", "(\\d+(\\.\\d*)?|\\.\\d+)([kmgt].*)?"),
    COUNTS("a list of counts such as 2,1,2", "[1-9]\\d{0,5}(,[1-9]\\d{0,5})*"),
    PORTS("a range of ports such as 40000-40063", "\\d{1,5}-\\d{1,5}"),
    ENDPOINT("a host and a port such as node1:7400", "([\\w.-]+|\\[[\\w:.%]+]):\\d{1,5}"),
    TRANSPORT("auto, shm, net, tcp or udp", "auto|shm|net|tcp|udp");

    private final String expected;
    private final String pattern;

    Kind(String expected, String pattern) {
        this.expected = expected;
        this.pattern = pattern;
    }

    String expected() {
        return expected;
    }

    boolean accepts(String value) {
        return value.toLowerCase(Locale.ROOT).matches(pattern);
    }

    /** Reads a {@link #SIZE} by OpenSHMEM's rule: round up, and ignore what follows the suffix letter. */
    static long bytes(String size) {
        int end = 0;
        while (end < size.length() && !Character.isLetter(size.charAt(end))) {
            end++;
        }
        int power = end == size.length() ? 0 : "kmgt".indexOf(Character.toLowerCase(size.charAt(end))) + 1;
        return new BigDecimal(size.substring(0, end))
                .multiply(BigDecimal.valueOf(1L << (10 * power)))
                .setScale(0, RoundingMode.CEILING)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValueExact();
    }
}
