package io.jshmem;

/**
 * How a reduction or a scan combines elements. Integer results wrap around. A complex sum is {@link #SUM} on
 * interleaved pairs.
 */
public enum ReduceOp {
    /** The sum. */
    SUM,
    /** The product. */
    PROD,
    /** The least value, as by {@code Math.min}. */
    MIN,
    /** The greatest value, as by {@code Math.max}. */
    MAX,
    /** Bitwise and; integer types only. */
    AND,
    /** Bitwise or; integer types only. */
    OR,
    /** Bitwise exclusive or; integer types only. */
    XOR,
    /** The least value, read as unsigned; integer types only. */
    UNSIGNED_MIN,
    /** The greatest value, read as unsigned; integer types only. */
    UNSIGNED_MAX,
    /** The product of complex numbers stored as (real, imaginary) pairs; float and double only. */
    COMPLEX_PROD
}
