package io.jshmem.spi;

import java.util.Locale;

/** The six element types. */
public enum ElementType {
    BYTE(0),
    SHORT(1),
    INT(2),
    LONG(3),
    FLOAT(2),
    DOUBLE(3);

    private final int shift;

    ElementType(int shift) {
        this.shift = shift;
    }

    /** Returns log2 of the size in bytes. */
    public int shift() {
        return shift;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
