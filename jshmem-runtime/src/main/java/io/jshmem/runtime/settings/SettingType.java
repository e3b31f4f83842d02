package io.jshmem.runtime.settings;

import io.jshmem.spi.ByteSizes;
import java.util.Locale;

/** The forms that a setting's value can take. */
enum SettingType {
    TEXT("text with no NUL in it", "[^\\x00]*"),
    PATH("a file's name with no NUL in it", "[^\\x00]*"),
    FLAG("true or false", "true|false|yes|no|on|off|1|0"),
    NUMBER("a whole number", "\\d{1,18}"),
    SECONDS("a number of seconds above 0", "(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)"),
    FRACTION("a number from 0 to below 1, such as 0.05", "0|0?\\.\\d+"),
    SIZE("a size such as 4096, 512k, 64m or 1.5g", ".*"),
    COUNTS("a list of counts such as 2,1,2", "[1-9]\\d{0,5}+(?:,[1-9]\\d{0,5}+)*+"),
    PORTS("a range of ports such as 20000-20063", "\\d{1,5}-\\d{1,5}"),
    ENDPOINT("a host and a port such as node1:7400", "([\\w.-]+|\\[[\\w:.%]+]):\\d{1,5}"),
    TRANSPORT("auto, shm, net, tcp, udp or fabric", "auto|shm|net|tcp|udp|fabric");

    final String expected;
    private final String pattern;

    SettingType(String expected, String pattern) {
        this.expected = expected;
        this.pattern = pattern;
    }

    boolean accepts(String value) {
        return value.length() <= longest()
                && value.toLowerCase(Locale.ROOT).matches(pattern)
                && (this != SIZE || isSize(value));
    }

    private static boolean isSize(String value) {
        try {
            return ByteSizes.parse(value) >= 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Returns the most characters of a value. */
    int longest() {
        return this == COUNTS ? 1 << 17 : 4096;
    }
}
