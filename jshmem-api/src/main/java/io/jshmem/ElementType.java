package io.jshmem;

import java.util.Locale;

/** The type of a {@link SymmetricArray}'s elements, for code that works on arrays of any type. */
public enum ElementType {
    /** {@code byte}. */
    BYTE(0),
    /** {@code short}. */
    SHORT(1),
    /** {@code int}. */
    INT(2),
    /** {@code long}. */
    LONG(3),
    /** {@code float}. */
    FLOAT(2),
    /** {@code double}. */
    DOUBLE(3);

    private final int shift;

    ElementType(int shift) {
        this.shift = shift;
    }

    /** Returns the size of an element in bytes. */
    public int byteSize() {
        return 1 << shift;
    }

    /** Returns log2 of {@link #byteSize}. */
    public int shift() {
        return shift;
    }

    /** Tells whether this is {@link #FLOAT} or {@link #DOUBLE}. */
    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Returns the type's name in Java, such as {@code double}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
