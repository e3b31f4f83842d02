package io.jshmem;

/** The comparison of a wait or a test: {@code element cmp value}. */
public enum Cmp {
    /** Equal. */
    EQ(false, true, false, false),
    /** Not equal. */
    NE(true, false, true, false),
    /** Greater. */
    GT(false, false, true, false),
    /** Greater or equal. */
    GE(false, true, true, false),
    /** Less. */
    LT(true, false, false, false),
    /** Less or equal. */
    LE(true, true, false, false),
    /** Greater, both read as unsigned. */
    UNSIGNED_GT(false, false, true, true),
    /** Greater or equal, both read as unsigned. */
    UNSIGNED_GE(false, true, true, true),
    /** Less, both read as unsigned. */
    UNSIGNED_LT(true, false, false, true),
    /** Less or equal, both read as unsigned. */
    UNSIGNED_LE(true, true, false, true);

    private final boolean less;
    private final boolean equal;
    private final boolean greater;
    private final long bias;

    Cmp(boolean less, boolean equal, boolean greater, boolean unsigned) {
        this.less = less;
        this.equal = equal;
        this.greater = greater;
        this.bias = unsigned ? Long.MIN_VALUE : 0;
    }

    /** Works for every width, since sign extension keeps both the signed and the unsigned order. */
    boolean holds(long element, long value) {
        if (element == value) {
            return equal;
        }
        return element + bias < value + bias ? less : greater;
    }
}
